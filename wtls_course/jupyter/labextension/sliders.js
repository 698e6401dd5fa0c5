// What a demo's sliders need in order to be worked without a mouse.

const SLIDER = ".wtls-demo [role=slider]";

export default () => ({
  id: "wtls-course:sliders",
  autoStart: true,
  activate() {
    // Notebook 7 takes the arrow keys for its own shortcuts before a slider can see them.
    const leaveArrowsAlone = ({ target, key }) => {
      if (!target.matches(SLIDER)) return;
      target.toggleAttribute("data-lm-suppress-shortcuts", key.startsWith("Arrow"));
    };
    // ipywidgets ties no label to the handle, so a screen reader would say only "slider".
    const name = ({ target }) => {
      if (!target.matches?.(SLIDER)) return;
      const label = target.closest(".widget-slider").querySelector(".widget-label");
      target.setAttribute("aria-label", label.textContent);
    };
    window.addEventListener("keydown", leaveArrowsAlone, { capture: true });
    window.addEventListener("focus", name, { capture: true });
  },
});
