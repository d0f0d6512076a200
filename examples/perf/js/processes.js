const { setTimeout } = require('node:timers/promises');
const { app, webContents } = require('electron');

/** @param {number} ms */
exports.sample = async (ms) => {
  // Electron gives the CPU use since it was last asked.
  app.getAppMetrics();
  await setTimeout(ms);
  const pages = webContents.getAllWebContents();
  return app.getAppMetrics().map(({ pid, type, memory, cpu }) => ({
    pid,
    type,
    memory_mb: Math.round(memory.workingSetSize / 102.4) / 10,
    cpu_percent: Math.round(cpu.percentCPUUsage * 10) / 10,
    pages: pages.filter((page) => page.getOSProcessId() === pid).map((page) => page.getTitle()),
  }));
};
