// Escape closes an open menu or question, and a click elsewhere closes a menu.
document.addEventListener('keydown', event => {
  if (event.key !== 'Escape') return;
  for (const open of document.querySelectorAll('.dropdown[open], .confirm[open]')) {
    const summary = open.querySelector('summary');
    if (summary && open.contains(document.activeElement)) summary.focus();
    open.removeAttribute('open');
  }
});

document.addEventListener('click', event => {
  for (const open of document.querySelectorAll('.dropdown[open]')) {
    if (!event.composedPath().includes(open)) open.removeAttribute('open');
  }
});

// Another project has other branches, testbeds and benchmarks, so choosing one clears those filters.
document.addEventListener('change', event => {
  if (event.target !== document.querySelector('.filters [name=project]')) return;
  for (const field of document.querySelectorAll('.filters :is([name=branch], [name=testbed], [name=benchmark])')) {
    if (field instanceof HTMLInputElement || field instanceof HTMLSelectElement) field.value = '';
  }
});
