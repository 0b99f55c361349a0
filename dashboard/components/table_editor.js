const ROWS = ["Response", "Noise", "Signal"]
const YES_NO = [[], ["correct rejections", "false alarms"], ["misses", "hits"]]
const TYPING_PAUSE_MS = 250

export function render({ model, el }) {
  el.innerHTML = `
    <div class="scroll"><table class="counts" aria-label="Counts"><tbody></tbody></table></div>
    <p class="direction"><span class="noise">◀ surely noise</span>
      <span class="source"></span><span class="signal">surely signal ▶</span></p>
    <p class="note error" role="alert" hidden></p>
    <div class="actions">
      <button data-action="add" title="Add a category at the signal end">+ Category</button>
      <button data-action="remove" title="Remove the last category, or the one you were editing">− Category</button>
      <button data-action="reverse" title="Turn the scale round">⇄ Reverse</button>
      <button data-open-paste>Paste…</button>
      <button data-action="undo">Undo</button>
    </div>
    <dialog aria-label="Paste counts"><form method="dialog">
      <h2>Paste counts</h2>
      <p class="note quiet">Two rows, noise and then signal, each from surely noise to surely
        signal. Copy them from a spreadsheet, or type them with spaces between.</p>
      <textarea rows="4" aria-label="Rows of counts"
        placeholder="6 18 34 31 8 3 0&#10;1 3 12 28 38 12 6"></textarea>
      <div class="actions"><button class="primary" value="use">Use these counts</button>
        <button value="">Cancel</button></div>
    </form></dialog>`
  const $ = (selector) => el.querySelector(selector)
  const inputs = () => [...$("tbody").rows].map((row) => [...row.querySelectorAll("input")])
  const send = (action, details = {}) => model.send_msg({ action, ...details })
  let timer = null
  let column = null
  // The server echoes each edit. An echo that arrives late must not undo what was typed since.
  let echoes = []

  function flush() {
    if (timer === null) return
    clearTimeout(timer)
    timer = null
    const cells = inputs().map((row) => row.map((input) => input.value))
    echoes.push(JSON.stringify(cells))
    send("edit", { cells })
  }

  function build(size) {
    $("tbody").replaceChildren()
    ROWS.forEach((name, r) => {
      const row = $("tbody").insertRow()
      row.innerHTML = `<th scope="row" class="${name.toLowerCase()}">${name}</th>`
      for (let c = 0; c < size; c++) {
        const meaning = size === 2 ? YES_NO[r][c] : undefined
        const label = r ? `${name} count, category ${c + 1}` : `Label of category ${c + 1}`
        row.insertCell().innerHTML = `<input aria-label="${label}" data-row="${r}" data-column="${c}"
          autocomplete="off" ${r ? 'inputmode="numeric" maxlength="30"' : 'maxlength="200"'}>
          ${meaning ? `<small>${meaning}</small>` : ""}`
      }
    })
    $("table").classList.toggle("yes-no", size === 2)
    column = null
  }

  function showCells() {
    const echo = echoes.indexOf(JSON.stringify(model.cells))
    echoes = echo < 0 ? [] : echoes.slice(echo + 1)
    const size = model.cells[0].length
    if (echo < 0) {
      if (inputs()[0]?.length !== size) build(size)
      inputs().forEach((row, r) => row.forEach((input, c) => (input.value = model.cells[r][c])))
    }
    $("[data-action=add]").disabled = size >= model.most_categories
    $("[data-action=remove]").disabled = size <= 2
    showMessage()
  }

  function showMessage() {
    $("[role=alert]").textContent = model.message
    $("[role=alert]").hidden = !model.message
    $(".source").textContent = $(".source").title = model.source
    $("[data-action=undo]").disabled = !model.can_undo
    for (const row of inputs().slice(1)) {
      const zeros = row.every((input) => Number(input.value) === 0)
      for (const input of row) {
        const odd = zeros || !/^\s*(\d{1,9}|1000000000)\s*$/.test(input.value)
        input.setAttribute("aria-invalid", Boolean(model.message) && odd)
      }
    }
  }

  const table = $("table")
  table.addEventListener("input", () => {
    clearTimeout(timer)
    timer = setTimeout(flush, TYPING_PAUSE_MS)
  })
  table.addEventListener("focusout", flush)
  table.addEventListener("focusin", ({ target }) => {
    column = Number(target.dataset.column)
    target.select()
  })
  table.addEventListener("keydown", (event) => {
    const move = { ArrowUp: -1, ArrowDown: 1 }[event.key]
    if (event.key === "Enter") flush()
    if (!move) return
    event.preventDefault()
    inputs()[Number(event.target.dataset.row) + move]?.[column].focus()
  })
  table.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text")
    const row = Number(event.target.dataset.row)
    if (!(row ? /\S[\s,;]+\S/ : /\S\s*[\t\n]\s*\S/).test(text)) return
    event.preventDefault()
    flush()
    send("paste", { text: text.slice(0, 100_000), row })
  })
  $(".actions").addEventListener("click", ({ target }) => {
    if (target.dataset.action) send(target.dataset.action, { column })
    else if ("openPaste" in target.dataset) {
      $("dialog").returnValue = ""
      $("dialog").showModal()
    }
  })
  $("dialog").addEventListener("close", () => {
    if ($("dialog").returnValue) send("paste", { text: $("textarea").value.slice(0, 100_000) })
  })
  model.on("cells", showCells)
  model.on(["message", "source", "can_undo"], showMessage)
  showCells()
}
