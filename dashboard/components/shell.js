const STORAGE_KEY = "sdt-analysis"
// Browsers limit how often the address may be rewritten.
const ADDRESS_PAUSE_MS = 300
const address = () => location.origin + location.pathname

export function render({ model, el }) {
  el.innerHTML = `
    <div class="bar">
      <h1><svg viewBox="0 0 40 22" aria-hidden="true"><path d="M1 21C9 21 9 2 15 2S21 21 29 21"/>
        <path d="M11 21C19 21 19 2 25 2S31 21 39 21"/></svg>Bayesian SDT</h1>
      <nav aria-label="Views"></nav>
      <div class="actions">
        <button data-open title="Open a saved analysis">Open</button>
        <button data-share="save" title="Save this analysis as a file">Save</button>
        <button data-share="link" class="primary">Copy link</button>
        <input type="file" accept=".json" hidden>
      </div>
    </div>
    <p class="notice note error" role="alert" hidden><span></span><button>Dismiss</button></p>
    <dialog aria-label="Link to this analysis"><form method="dialog">
      <h2>Link to this analysis</h2>
      <p class="holds note quiet"></p>
      <label><input type="checkbox" checked> Replace participant IDs with P1, P2, …</label>
      <input class="link" readonly aria-label="Link">
      <div class="actions"><button type="button" class="primary" data-copy>Copy</button>
        <button>Close</button><span role="status"></span></div>
    </form></dialog>`
  const $ = (selector) => el.querySelector(selector)
  const send = (action, details = {}) => model.send_msg({ action, ...details })

  function showTabs() {
    $("nav").replaceChildren(...model.tabs.map(([name, title]) => {
      const button = Object.assign(document.createElement("button"), { textContent: title })
      button.dataset.tab = name
      button.onclick = () => {
        model.tab = name
        // On a phone the data and the sentence fill the screen, and would hide the change.
        if (innerWidth <= 700) document.querySelector(`[data-view=${name}]`).scrollIntoView()
      }
      return button
    }))
    showTab()
  }

  function showTab() {
    for (const button of $("nav").children) {
      button.setAttribute("aria-current", button.dataset.tab === model.tab)
    }
    for (const view of document.querySelectorAll("[data-view]")) {
      view.hidden = view.dataset.view !== model.tab
    }
  }

  function showStatus() {
    document.body.dataset.status = model.status
    $(".notice span").textContent = model.notice
    $(".notice").hidden = !model.notice
  }

  // The server keeps nothing, so the tab remembers. A study stays out of the address bar.
  let addressTimer = null
  function keep() {
    const store = () => {
      sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ ...model.kept, hash: location.hash }))
    }
    clearTimeout(addressTimer)
    addressTimer = setTimeout(() => {
      const { link, shown } = model.kept
      history.replaceState({ link }, "", address() + (shown ? `#${link}` : ""))
      store()
    }, ADDRESS_PAUSE_MS)
    store()
  }

  async function copy() {
    $(".link").select()
    // The clipboard API exists only on HTTPS and localhost, not on a classroom's own network.
    const copied = await navigator.clipboard?.writeText($(".link").value).then(() => true, () => false)
    const done = copied || document.execCommand("copy")
    $("[role=status]").textContent = done ? "Copied." : "Press Ctrl+C or ⌘C to copy."
  }

  const replies = {
    link({ link, holds, study }) {
      $(".link").value = `${address()}#${link}`
      $(".holds").textContent = holds
      $("dialog label").hidden = !study
      $("[role=status]").textContent = ""
      if (!$("dialog").open) $("dialog").showModal()
      if (!study) copy()
    },
    save({ text }) {
      const href = URL.createObjectURL(new Blob([text], { type: "application/json" }))
      Object.assign(document.createElement("a"), { href, download: "analysis.sdt.json" }).click()
      setTimeout(() => URL.revokeObjectURL(href), 60_000)
    },
  }

  const askForLink = () => send("link", { anonymous: $("dialog label input").checked })
  $("[data-share=link]").onclick = () => {
    $("dialog label input").checked = true
    askForLink()
  }
  $("dialog label input").onchange = askForLink
  $("[data-copy]").onclick = copy
  $("[data-share=save]").onclick = () => send("save")
  $("[data-open]").onclick = () => $("[type=file]").click()
  $("[type=file]").onchange = async ({ target }) => {
    // One byte past the limit is enough for the server to name it.
    send("open_file", { text: await target.files[0].slice(0, model.largest_file + 1).text() })
    target.value = ""
  }
  $(".notice button").onclick = () => (model.notice = "")
  model.on("tabs", showTabs)
  model.on("tab", showTab)
  model.on(["status", "notice"], showStatus)
  model.on("kept", keep)
  model.on("msg:custom", (reply) => replies[reply.action](reply))
  showTabs()
  showStatus()

  addEventListener("hashchange", () => {
    clearTimeout(addressTimer)
    const link = location.hash || history.state?.link
    if (link) send("open_link", { link })
  })
  const kept = JSON.parse(sessionStorage.getItem(STORAGE_KEY))
  const resumed = kept?.hash === location.hash
  send("open_link", resumed ? { link: kept.link, cells: kept.cells } : { link: location.hash })
}
