// The copy event works where the clipboard API does not, as on a classroom's own network.
function copy(paper) {
  const fill = (event) => {
    event.clipboardData.setData("text/html", paper.innerHTML)
    event.clipboardData.setData("text/plain", paper.innerText)
    event.preventDefault()
  }
  getSelection().selectAllChildren(paper)
  document.addEventListener("copy", fill)
  const copied = document.execCommand("copy")
  document.removeEventListener("copy", fill)
  if (copied) getSelection().removeAllRanges()
  return copied
}

function download({ name, content }) {
  const bytes = atob(content)
  const array = new Uint8Array(bytes.length).map((_, i) => bytes.charCodeAt(i))
  const href = URL.createObjectURL(new Blob([array], { type: "application/octet-stream" }))
  Object.assign(document.createElement("a"), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}

export function render({ model, el }) {
  const enable = () => el.querySelectorAll("button").forEach((b) => (b.disabled = model.disabled))
  const show = () => {
    el.innerHTML = model.object
    enable()
  }
  model.on("object", show)
  model.on("disabled", enable)
  model.on("msg:custom", download)
  show()
  el.addEventListener("click", (event) => {
    const { file, copy: copies } = event.target.closest("button")?.dataset ?? {}
    if (file) model.send_msg(file)
    if (copies === undefined) return
    const copied = copy(el.querySelector(".paper"))
    el.querySelector("[role=status]").textContent = copied ? "Copied." : "Press Ctrl+C or ⌘C to copy."
  })
}
