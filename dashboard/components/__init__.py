"""Parts of the page that are written in JavaScript. Each has its script beside it."""
