// The tab's side of ui/tab.py. Its token lives in sessionStorage, which a reload keeps and which
// no other tab, address or visitor shares.
const TEXT_BOX = "textarea, [data-testid=stTextInput] input";
const CONNECTION = "data-test-connection-state";

// Properties that outlast a reload, unless storage is turned off.
function stored(target, name, key) {
  let value = null;
  try { value = JSON.parse(sessionStorage.getItem(key)); } catch { /* It stays null. */ }
  Object.defineProperty(target, name, {
    get: () => value,
    set(changed) {
      value = changed;
      try { sessionStorage.setItem(key, JSON.stringify(value)); } catch { /* It stays here. */ }
    },
  });
}

// A file is lost if its box goes away before the server has it, or if the sending fails, which
// Streamlit shows only as an icon in the box. The server is told of both.
function watchUploads(tab, app) {
  const watcher = new MutationObserver(() => {
    // For page.css, where `:has` would restyle the whole page at every change.
    app.toggleAttribute("data-sending", !!app.querySelector("[data-testid=stFileChipIconSpinner]"));
    if (tab.connected()) tab.reportDropped();
  });
  const note = (files) => {
    if (!files?.length) return;
    tab.sending = { name: files[0].name, ...tab.server };
    watcher.observe(app, { childList: true, subtree: true, attributeFilter: [CONNECTION] });
  };
  addEventListener("change", ({ target }) => note(target.files), true);
  addEventListener("drop", ({ target, dataTransfer }) => {
    if (target.closest("[data-testid=stFileUploader]")) note(dataTransfer.files);
  }, true);
  tab.reportDropped = () => {
    const { sending, server } = tab;
    if (!sending) return;
    const refused = app.querySelectorAll("[data-testid=stFileChip][aria-invalid] [title]");
    const failed = [...refused].some(({ title }) => title === sending.name);
    const arrived = sending.token === server.token && sending.received !== server.received;
    if (!failed && !arrived && sending.place === server.place) return;
    tab.sending = null;
    watcher.disconnect();
    app.removeAttribute("data-sending");
    if (!arrived) tab.tell("dropped", { name: sending.name, failed });
  };
}

// Streamlit sends a text only when its box is left. If Back, a reload or a late reply takes it away
// first, it is typed again when its box is on show. The key, less its turn, says whose it is.
function watchTyping(tab) {
  stored(tab, "unsent", "evalues-unsent");
  const unsent = new Map(tab.unsent);
  tab.unsent = null;
  addEventListener("pagehide", () => (tab.unsent = [...unsent]));
  const owner = (box) => box.closest("[class*=st-key-typed-]")?.className.match(/st-key-(\S+-)\d+/)[1];
  const sent = (box) => box.isConnected && tab.connected() && unsent.delete(owner(box));
  setInterval(() => {
    for (const box of unsent.size ? document.querySelectorAll(TEXT_BOX) : []) {
      const text = unsent.get(owner(box));
      if (text === undefined) continue;
      // A box is disabled during a cut, which takes the focus from it.
      if (text !== box.value || document.activeElement === document.body) box.focus();
      if (text === box.value || document.activeElement !== box) continue;
      box.select();
      document.execCommand("insertText", false, text);
    }
  }, 200);
  // On the way back up, when Streamlit has refused any text that is too long.
  addEventListener("input", ({ target }) => {
    if (target.matches(TEXT_BOX) && owner(target)) unsent.set(owner(target), target.value);
  });
  // A box that is being removed loses the focus too, so this looks a moment later.
  addEventListener("focusout", ({ target }) => setTimeout(sent, 0, target), true);

  // Escape or a click outside would take the box away first.
  const leave = () => {
    const box = document.activeElement;
    if (!box.matches(TEXT_BOX)) return;
    box.blur();
    sent(box);
  };
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
    if (key === "Escape") leave();
    if (key === "Enter" && (ctrlKey || metaKey || target.matches("input"))) sent(target);
  }, true);
  addEventListener("pointerdown", ({ target }) => target.matches(TEXT_BOX) || leave(), true);
}

function start(plotly) {
  const app = document.querySelector("[data-testid=stApp]");
  const tab = { connected: () => app.dataset.testConnectionState === "CONNECTED" };
  stored(tab, "kept", "evalues-tab");
  stored(tab, "sending", "evalues-sending");
  tab.note = (stock) => {
    tab.stock = stock;
    if (stock.token === tab.kept?.token) tab.kept = stock;
  };
  watchUploads(tab, app);
  watchTyping(tab);

  document.head.append(Object.assign(document.createElement("script"), { src: plotly }));

  // After a reconnection Streamlit may have a new, empty session, and would leave the old page up.
  new MutationObserver(() => tab.connected() && tab.hello())
    .observe(app, { attributeFilter: [CONNECTION] });

  // A double click presses once, even if another button has moved under the pointer meanwhile.
  addEventListener("click", (click) => {
    if (click.detail > 1 && click.target.closest("[data-testid=stButton]")) click.stopPropagation();
  }, true);

  // Where the menu covers the page, a choice closes it. Streamlit does so only on phones it knows.
  addEventListener("click", ({ target }) => {
    if (!target.closest("[data-testid=stSidebarNavLink]")) return;
    setTimeout(() => document.querySelector("[data-collapsed=false] [data-testid=stSidebarCollapseButton] button")?.click());
  });
  return tab;
}

export default function ({ data, setTriggerValue }) {
  const tab = (window.evaluesTab ??= start(data.plotly));
  const afresh = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  tab.tell = setTriggerValue;
  tab.hello = () => tab.tell("hello", { ...tab.kept, afresh });
  if (tab.kept?.token !== data.token && (data.met || !tab.kept)) {
    tab.kept = tab.stock?.token === data.token ? tab.stock : { token: data.token };
  }
  tab.server = { token: data.token, received: data.received, place: data.place };
  if (tab.kept.token !== data.token || (data.wait && !data.met)) return void tab.hello();
  tab.reportDropped();
}
