// One bubble serves the page. It lives outside the components, which would clip it.
function explain(term) {
  const bubble = document.getElementById("explanation")
  bubble.hidden = !term
  if (!term) return
  bubble.textContent = term.dataset.explain
  const box = term.getBoundingClientRect()
  const below = box.bottom + bubble.offsetHeight + 12 < innerHeight
  bubble.style.left = `${Math.max(8, Math.min(box.left, innerWidth - bubble.offsetWidth - 8))}px`
  bubble.style.top = `${scrollY + (below ? box.bottom + 6 : box.top - bubble.offsetHeight - 6)}px`
}

export function render({ model, el, view }) {
  const show = () => {
    const scrolled = el.querySelector(".scroll")?.scrollTop
    el.innerHTML = model.object
    view.el.hidden = !model.object
    if (scrolled) el.querySelector(".scroll")?.scrollTo(0, scrolled)
  }
  model.on("object", show)
  show()
  for (const type of ["mouseover", "focusin", "click"]) {
    el.addEventListener(type, (event) => explain(event.target.closest(".term")))
  }
  for (const type of ["mouseleave", "focusout"]) el.addEventListener(type, () => explain(null))
  el.addEventListener("keydown", (event) => event.key === "Escape" && explain(null))
}
