// Shows a notebook as slides. The cells stay where they are, in the live notebook, so widgets work
// and code can be edited and run; the style sheet hides all but the current slide.

const STEPS = { ArrowRight: 1, ArrowDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1 };
// A presenter's clicker sends these, and they turn the page even while a slider has the focus.
const CLICKER = { PageDown: 1, PageUp: -1 };
const CONTROLS = "input, textarea, select, [contenteditable], [role=slider]";

/** Group cells by their standard `slideshow` metadata. A step is a slide, or a fragment of one. */
function stepsOf(cells) {
  const steps = [];
  for (const cell of cells) {
    const type = cell.model.getMetadata("slideshow")?.slide_type;
    const last = steps.at(-1);
    if (type === "skip" || type === "notes") continue;
    if (!last || type === "slide" || type === "subslide") steps.push([cell]);
    else if (type === "fragment") steps.push([...last, cell]);
    else last.push(cell);
  }
  return steps;
}

/** The code that makes a demo or a figure is not what the room has come to see. */
function showsOnlyOutput(model) {
  const tags = model.getMetadata("tags") ?? [];
  if (model.type !== "code" || tags.includes("show-input")) return false;
  if (tags.includes("hide-input") || model.getMetadata("jupyter")?.source_hidden) return true;
  return /^%(demo|load_ext) |\bplots\.show\(/m.test(model.sharedModel.getSource());
}

/** Slides hide the mark of unsaved work, and Jupyter's own saving waits two minutes. */
function saveAtEachPause(context) {
  let timer;
  context.model.contentChanged.connect(() => {
    clearTimeout(timer);
    timer = setTimeout(() => context.isDisposed || context.save(), 1000);
  });
}

// The slide that each notebook was left at, and the notebooks that a lecture has run.
const places = new WeakMap();
const started = new WeakSet();

class Deck {
  constructor(panel) {
    this.panel = panel;
    this.index = 0;
    this.config = panel.content.notebookConfig;
    this.listeners = new AbortController();
    this.bar = document.createElement("nav");
    this.bar.className = "wtls-bar";
    this.bar.innerHTML = `<span role="status"></span>
      <button aria-label="Previous slide">‹</button>
      <select aria-label="Slide"></select>
      <button aria-label="Next slide">›</button>
      <button aria-label="Leave the slides">×</button>`;
    const [status, back, menu, forward, leave] = this.bar.children;
    Object.assign(this, { status, menu });
    back.onclick = () => this.show(this.index - 1);
    forward.onclick = () => this.show(this.index + 1);
    menu.onchange = () => this.show(menu.selectedIndex);
    leave.onclick = () => this.close();

    const options = { capture: true, signal: this.listeners.signal };
    window.addEventListener("keydown", (event) => this.onKey(event), options);
    window.addEventListener("click", (event) => this.onClick(event), options);
    window.addEventListener("resize", () => this.scale(), options);
    panel.disposed.connect(() => this.close());
    panel.content.notebookConfig = { ...this.config, windowingMode: "none" };
    panel.addClass("wtls-deck");
    for (let box = panel.parent; box; box = box.parent) box.addClass("wtls-around-deck");
    document.body.append(this.bar);
    this.scale();
    this.show(places.get(panel) ?? 0);
  }

  scale() {
    const scale = Math.min(innerWidth / 1280, innerHeight / 720);
    document.body.style.setProperty("--wtls-scale", scale);
  }

  show(index) {
    const cells = this.panel.content.widgets;
    const steps = stepsOf(cells);
    this.index = Math.max(0, Math.min(index, steps.length - 1));
    places.set(this.panel, this.index);
    const shown = steps[this.index] ?? [];
    for (const cell of cells) {
      cell.toggleClass("wtls-shown", shown.includes(cell));
      cell.toggleClass("wtls-no-code", showsOnlyOutput(cell.model));
    }
    let title = "";
    const entries = steps.map(([first], i) => {
      const text = first.model.type === "markdown" ? first.model.sharedModel.getSource() : "";
      title = text.match(/^#+ (.*)/m)?.[1].replace(/[$\\*`]/g, "") ?? title;
      return new Option(`${i + 1} / ${steps.length} · ${title}`);
    });
    this.menu.replaceChildren(...entries);
    this.menu.selectedIndex = this.index;
    this.panel.content.outerNode.scrollTop = 0;
    // Out of the notebook, where letters are commands that add and delete cells.
    document.activeElement?.blur();
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector(".jp-Dialog")) return;
    const free = !event.target.closest(event.key === " " ? `${CONTROLS}, button` : CONTROLS);
    const step = CLICKER[event.key] ?? (free && STEPS[event.key]);
    if (step) this.show(this.index + step);
    else if (!free) return;
    else if (event.key === "Home") this.show(0);
    else if (event.key === "End") this.show(Infinity);
    else if (event.key === "Escape") this.close();
    else if (event.key === "f") document.documentElement.requestFullscreen();
    else if (event.key === "c") this.panel.toggleClass("wtls-all-code");
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** A link to `#slide-3` turns to that slide. */
  onClick(event) {
    const number = event.target.closest("a")?.hash.match(/^#slide-(\d+)$/)?.[1];
    if (!number) return;
    this.show(number - 1);
    event.preventDefault();
    event.stopPropagation();
  }

  close() {
    if (this.listeners.signal.aborted) return;
    this.listeners.abort();
    this.bar.remove();
    for (const box of document.querySelectorAll(".wtls-around-deck")) {
      box.classList.remove("wtls-around-deck");
    }
    if (this.panel.isDisposed) return;
    this.panel.removeClass("wtls-deck");
    this.panel.content.notebookConfig = this.config;
    this.panel.fit();
    const place = this.panel.content.widgets.findIndex((cell) => cell.hasClass("wtls-shown"));
    this.panel.content.activeCellIndex = place;
    requestAnimationFrame(() => this.panel.content.scrollToItem(place, "start"));
  }
}

export default async (use) => {
  const { ICommandPalette, ToolbarButton } = await use("@jupyterlab/apputils");
  const { PageConfig } = await use("@jupyterlab/coreutils");
  const { INotebookTracker, NotebookActions } = await use("@jupyterlab/notebook");
  const href = new URL("slides.css", import.meta.url);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));

  let deck;
  function present(panel) {
    deck?.close();
    return (deck = new Deck(panel));
  }

  async function lecture(panel) {
    await panel.context.ready;
    await panel.revealed;
    // After a reload, the tabs behind this one are restored too. They wait until they are shown.
    if (!panel.isVisible || started.has(panel)) return;
    started.add(panel);
    saveAtEachPause(panel.context);
    const { status, bar } = present(panel);
    status.textContent = "Running…";
    await panel.sessionContext.ready;
    const ran = await NotebookActions.runAll(panel.content, panel.sessionContext);
    status.textContent = ran ? "" : "A cell failed. Press Esc to find it.";
    bar.dataset.ran = ran;
  }

  return {
    id: "wtls-course:slides",
    autoStart: true,
    requires: [INotebookTracker],
    optional: [ICommandPalette],
    activate(app, notebooks, palette) {
      app.commands.addCommand("wtls-course:slides", {
        label: "Show as Slides",
        isEnabled: () => notebooks.currentWidget !== null,
        execute: () => void present(notebooks.currentWidget),
      });
      palette?.addItem({ command: "wtls-course:slides", category: "Notebook Operations" });

      // Only the server of `wtls-course lecture` names notebooks to run unasked. Neither a link
      // nor a notebook's own metadata can, since either may come from a stranger.
      const lectures = JSON.parse(PageConfig.getOption("wtlsSlides") || "[]");
      // A link on a slide may bring another document forward, which the deck must not cover.
      app.shell.currentChanged?.connect((_, { newValue }) => {
        if (newValue && newValue !== deck?.panel) deck?.close();
        if (lectures.includes(newValue?.context?.path)) void lecture(newValue);
      });
      notebooks.widgetAdded.connect((_, panel) => {
        if (!lectures.includes(panel.context.path)) return;
        const button = new ToolbarButton({ label: "Slides", onClick: () => present(panel) });
        panel.toolbar.insertItem(10, "wtls-slides", button);
        void lecture(panel);
      });
    },
  };
};
