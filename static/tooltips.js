// Shows the titles of a chart's links at once, and lets the arrow keys walk them.
const tooltip = document.createElement('div');
tooltip.className = 'tooltip';
tooltip.hidden = true;
tooltip.setAttribute('aria-hidden', 'true');
document.body.append(tooltip);

/**
 * @param {Element} link
 * @param {number} [y] where the pointer is
 */
function show(link, y) {
  const box = link.getBoundingClientRect();
  tooltip.textContent = link.getAttribute('aria-label');
  tooltip.hidden = false;
  const fitsRight = box.right + 8 + tooltip.offsetWidth < document.documentElement.clientWidth;
  tooltip.style.left = `${fitsRight ? box.right + 8 : Math.max(0, box.left - 8 - tooltip.offsetWidth)}px`;
  tooltip.style.top = `${Math.max(0, Math.min(y || box.top, innerHeight - tooltip.offsetHeight))}px`;
}

function hide() {
  tooltip.hidden = true;
}

/** @param {Element} chart */
function enhance(chart) {
  const links = Array.from(chart.querySelectorAll('a'));
  const rowLength = chart.querySelectorAll('tbody tr:first-child a').length || 10;
  /** @type {Record<string, number>} */
  const steps = {
    ArrowLeft: -1, ArrowRight: 1, ArrowUp: -rowLength, ArrowDown: rowLength, Home: -links.length, End: links.length,
  };

  links.forEach((link, index) => {
    // Left as a title, it would show a second time.
    const title = link.querySelector('title');
    link.setAttribute('aria-label', (title ? title.textContent : link.getAttribute('title')) || '');
    link.removeAttribute('title');
    if (title) title.remove();
    link.tabIndex = index === links.length - 1 ? 0 : -1;
    link.onpointermove = event => show(link, event.clientY);
    link.onfocus = () => show(link);
    link.onpointerleave = link.onblur = hide;
    link.onkeydown = event => {
      if (event.key === 'Escape') hide();
      if (!steps[event.key] || event.altKey) return;
      event.preventDefault();
      const next = links[Math.max(0, Math.min(links.length - 1, index + steps[event.key]))];
      link.tabIndex = -1;
      next.tabIndex = 0;
      next.focus();
    };
  });
}

document.querySelectorAll('[data-tips]').forEach(enhance);
