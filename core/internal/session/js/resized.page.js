/**
 * Resolves once the page has laid itself out at this width and height, in its own pixels.
 * @param {number} width
 * @param {number} height
 */
// oxlint-disable-next-line no-unused-vars -- DevTools calls it.
async function resized(width, height) {
  const fits = () => Math.abs(innerWidth - width) < 2 && Math.abs(innerHeight - height) < 2;
  const deadline = performance.now() + 1000;
  while (!fits() && performance.now() < deadline) {
    await new Promise((resolve) => {
      addEventListener('resize', resolve, { once: true });
      setTimeout(resolve, 50); // A hidden page gets no resize events.
    });
  }
}
