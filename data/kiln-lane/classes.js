// Shows classes.json three rows at a time. No page has an address of its own.
const SIZE = 3;

function show(classes, start) {
  const place = document.getElementById("classes");
  const rows = classes.slice(start, start + SIZE);
  place.innerHTML = `
    <table>
      <thead><tr><th>Class</th><th>Date</th><th>Places</th><th>Fee</th></tr></thead>
      <tbody></tbody>
    </table>
    <p class="pages">${start + 1}–${start + rows.length} of ${classes.length} <button>Next</button></p>`;
  for (const { name, date, places, fee } of rows) {
    const row = place.querySelector("tbody").insertRow();
    for (const text of [name, date, places, `€${fee.toFixed(2)}`]) row.insertCell().textContent = text;
  }
  const next = place.querySelector("button");
  next.disabled = start + SIZE >= classes.length;
  next.onclick = () => show(classes, start + SIZE);
}

fetch("classes.json").then((reply) => reply.json()).then((classes) => show(classes, 0));
