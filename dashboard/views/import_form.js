// Every name from a file goes in as text, never as HTML.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties)
  element.append(...children)
  return element
}

// One menu for each value, and one more while there is room for another.
function menus(field, send) {
  const slots = field.values.length < field.most ? [...field.values, ""] : field.values
  return slots.map((value, slot) => {
    const adds = slot > 0 && !value
    const options = (choices) => choices.map(([key, text]) => new Option(text, key))
    const [likely, others] = [true, false].map((wanted) =>
      options(field.choices.filter(([key]) => field.likely.includes(key) === wanted)))
    const groups = likely.length && others.length
      ? [make("optgroup", { label: "Likely" }, ...likely), make("optgroup", { label: "Others" }, ...others)]
      : [...likely, ...others]
    const waiting = field.asked && !value && !adds
    const prompt = waiting ? [make("option", { value: "", hidden: true }, "Choose…")] : []
    const none = field.empty || slot > 0 ? [new Option(adds ? "+" : slot ? "Remove" : field.empty, "")] : []
    const menu = make("select", { className: adds ? "add" : "" }, ...prompt, ...none, ...groups)
    menu.value = value
    menu.title = adds ? "Add another" : menu.selectedOptions[0]?.text ?? ""
    menu.ariaLabel = slot ? `${field.label} ${slot + 1}` : field.label
    menu.onchange = () => send(slots.with(slot, menu.value).filter(Boolean))
    return menu
  })
}

function typedList(field, send) {
  const separator = field.values.some((value) => value.includes(",")) ? "; " : ", "
  const box = make("input", { value: field.values.join(separator), ariaLabel: field.label })
  const values = () => box.value.split(box.value.includes(";") ? ";" : ",").map((v) => v.trim()).filter(Boolean)
  const button = (text, action) => make("button", { onclick: action, ariaLabel: text }, text)
  box.onchange = () => send(values())
  const confirm = field.asked ? [button("Use this order", () => send(values()))] : []
  return [box, button("Reverse", () => send(values().reverse())), ...confirm]
}

export function render({ model, el }) {
  let open = false
  function group(field) {
    const send = (values) => model.send_msg({ option: field.option, values })
    const wide = !field.choices || field.values.length > 1
    return make("div", { className: `field ${field.asked ? "asked" : ""} ${wide ? "wide" : ""}` },
      make("span", {}, field.label),
      make("div", { className: "actions" }, ...(field.choices ? menus : typedList)(field, send)))
  }
  function show() {
    const focused = el.getRootNode().activeElement?.ariaLabel
    const grid = (extra) => make("div", { className: "grid" }, ...model.fields.filter((f) => f.extra === extra).map(group))
    const more = make("details", { open, ontoggle: () => (open = more.open) }, make("summary", {}, "More options"), grid(true))
    el.replaceChildren(grid(false), ...(model.fields.some((field) => field.extra) ? [more] : []))
    if (focused) [...el.querySelectorAll("[aria-label]")].find((control) => control.ariaLabel === focused)?.focus()
  }
  model.on(["fields", "drawn"], show)
  show()
}
