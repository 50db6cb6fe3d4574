// Runs in Clew's page, and times what the user would see.
(() => {
  /** A message posted in a frame's callback is handled only once that frame is painted. */
  const painted = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now());
      port2.postMessage(0);
    });
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));

  function isOnScreen(element) {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }
  const shows = (selector, text) =>
    [...document.querySelectorAll(selector)].some(
      (element) => element.textContent.includes(text) && isOnScreen(element),
    );

  globalThis.probe = {
    /** Makes `result` the time from the next such event to the first painted frame that shows the text. */
    arm(type, selector, text) {
      this.result = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error(`No ${selector} came to show "${text}".`)), 10_000);
        const wait = async ({ timeStamp }) => {
          do await frame();
          while (!shows(selector, text));
          resolve((await painted()) - timeStamp);
        };
        addEventListener(type, wait, { capture: true, once: true });
      });
    },

    /** Makes `result` resolve at the first painted frame that shows the reply with nothing left to stop. */
    armTurn(reply) {
      this.result = (async () => {
        const isRunning = () => document.querySelector('button[aria-label=Stop]');
        while (!isRunning()) await frame();
        while (isRunning() || !shows('[data-kind=assistant]', reply)) await frame();
        await painted();
      })();
    },

    /** Makes `result` the moment of the first painted frame after the quick window is next shown. */
    armShown() {
      this.result = new Promise((resolve) => {
        const stop = window.clew.onPush(async ({ type }) => {
          if (type !== 'quick.shown') return;
          stop();
          do await frame();
          while (document.activeElement?.tagName !== 'TEXTAREA');
          resolve(performance.timeOrigin + (await painted()));
        });
      });
    },

    /** From now on, notes each key's time to paint and each task that is long. */
    watch() {
      const seen = { keys: [], tasks: [] };
      addEventListener('keydown', async ({ timeStamp }) => {
        await frame();
        seen.keys.push((await painted()) - timeStamp);
      });
      new PerformanceObserver((list) =>
        seen.tasks.push(...list.getEntries().map(({ duration }) => duration)),
      ).observe({ type: 'longtask' });
      this.seen = seen;
    },
  };
})();
