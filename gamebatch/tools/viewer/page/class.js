// The class page's grid: finding a student, ordering by score, and a cell's fault where nothing can hover.
const grid = document.querySelector(".grid tbody");
const rows = [...grid.rows];
const nameOf = (row) => row.cells[0].textContent;
const scoreOf = (row) => Number(row.cells[1].textContent);
// "stefan" finds "Ștefan".
const unaccented = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

document.getElementById("find").addEventListener("input", (event) => {
  const wanted = unaccented(event.target.value.trim());
  for (const row of rows) row.hidden = !unaccented(nameOf(row)).includes(wanted);
});

document.getElementById("order").addEventListener("change", (event) => {
  const direction = Number(event.target.value);
  grid.append(...[...rows].sort((one, other) => direction * (scoreOf(one) - scoreOf(other))));
});

grid.addEventListener("click", (event) => {
  const cell = event.target.closest("td");
  const hasNote = cell?.title && cell.cellIndex > 0;
  document.getElementById("chosen").textContent = hasNote ? `${nameOf(cell.parentElement)}, ${cell.title}` : "";
});

document.querySelector(".controls").hidden = false;
