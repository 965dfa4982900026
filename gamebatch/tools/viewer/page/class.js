// The class page's grid: finding a student, ordering by a part of the score, and a cell's fault where nothing can hover.
const grid = document.querySelector(".grid tbody");
const rows = [...grid.rows];
const nameOf = (row) => row.cells[0].textContent;
// A row with no score counts as the lowest.
const figureOf = (row, column) => {
  const figure = parseFloat(row.cells[column].textContent);
  return Number.isNaN(figure) ? -Number.MAX_SAFE_INTEGER : figure;
};
// "stefan" finds "Ștefan".
const unaccented = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

document.getElementById("find").addEventListener("input", (event) => {
  const wanted = unaccented(event.target.value.trim());
  for (const row of rows) row.hidden = !unaccented(`${nameOf(row)} ${row.dataset.student}`).includes(wanted);
});

document.getElementById("order").addEventListener("change", (event) => {
  const order = Number(event.target.value);
  const [column, direction] = [Math.abs(order), Math.sign(order)];
  grid.append(...[...rows].sort((one, other) => direction * (figureOf(one, column) - figureOf(other, column))));
});

grid.addEventListener("click", (event) => {
  const cell = event.target.closest("td");
  const hasNote = cell?.title && cell.cellIndex > 0;
  document.getElementById("chosen").textContent = hasNote ? `${nameOf(cell.parentElement)}, ${cell.title}` : "";
});

document.querySelector(".controls").hidden = false;
