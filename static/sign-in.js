// A browser never sends an address's #anchor, but keeps that of a form's action over a redirect.
for (const form of document.querySelectorAll('form.sign-in')) {
  const action = form.getAttribute('action');
  form.addEventListener('submit', () => form.setAttribute('action', action + location.hash));
}
for (const link of document.querySelectorAll('.account a')) {
  link.addEventListener('click', () => Object.assign(link, { hash: location.hash }));
}
