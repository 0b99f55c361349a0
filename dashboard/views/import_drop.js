export function render({ model, el }) {
  el.innerHTML = `
    <div class="zone">
      <span>Drop files here, or</span>
      <div class="actions">
        <button class="primary" data-adding="false">Choose files…</button>
        <button data-adding="true">Add more…</button>
      </div>
      <input type="file" multiple hidden aria-label="Data files">
    </div>`
  const zone = el.querySelector(".zone")
  const input = el.querySelector("input")
  let drop = 0
  let contents = null
  let adding = false

  function offer(files) {
    if (files.length) {
      contents = new Blob(files)
      model.send_msg({ drop: ++drop, files: files.map((file) => [file.name, file.size]), adding })
    }
    adding = false
    input.value = ""
  }

  model.on("msg:custom", async (request) => {
    if (request.drop !== drop) return
    const chunk = await contents.slice(request.start, request.end).arrayBuffer().catch(() => null)
    model.send_msg({ drop: request.drop, chunk })
  })

  for (const button of el.querySelectorAll("button")) {
    button.onclick = () => {
      adding = button.dataset.adding === "true"
      input.click()
    }
  }
  input.onchange = () => offer([...input.files])
  input.oncancel = () => offer([])

  // A drop that just misses the zone would otherwise make the browser leave the page.
  const shown = (event) => zone.offsetParent && event.dataTransfer.types.includes("Files")
  addEventListener("dragover", (event) => {
    if (!shown(event)) return
    event.preventDefault()
    zone.classList.add("over")
  })
  addEventListener("dragleave", () => zone.classList.remove("over"))
  addEventListener("drop", (event) => {
    zone.classList.remove("over")
    if (!shown(event)) return
    event.preventDefault()
    offer([...event.dataTransfer.files])
  })

  const show = () => {
    el.querySelector("[data-adding=true]").hidden = !model.holding
    el.querySelector("[data-adding=false]").classList.toggle("primary", !model.holding)
  }
  model.on("holding", show)
  show()
}
