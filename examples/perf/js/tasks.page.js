/** @param {import('../../../plugin-sdk/js/hook').Hook} hook */
exports.install = (hook) => {
  const observer = new PerformanceObserver((list) => {
    // Every frame of a process hears of its long tasks; the one that ran it calls it "self".
    for (const { name, startTime, duration } of list.getEntries()) {
      if (name !== 'self' && !(name === 'unknown' && window === top)) continue;
      hook.emit('task', {
        started_at: Math.round(performance.timeOrigin + startTime),
        duration_ms: Math.round(duration),
      });
    }
  });
  observer.observe({ type: 'longtask' });
  hook.onRemove(() => observer.disconnect());
};
