// The tab's side of ui/tab.py. Its token lives in sessionStorage, which a reload keeps and which
// no other tab, address or visitor shares.
const TEXT_BOX = "textarea, [data-testid=stTextInput] input";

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

// A file is lost if its box goes away before the server has it, so the server is told of that.
function watchUploads(tab) {
  const note = (files) => {
    if (files?.length) tab.sending = { name: files[0].name, ...tab.server };
  };
  addEventListener("change", ({ target }) => note(target.files), true);
  addEventListener("drop", ({ target, dataTransfer }) => {
    if (target.closest("[data-testid=stFileUploader]")) note(dataTransfer.files);
  }, true);
  tab.dropped = () => {
    const { sending, server } = tab;
    const arrived = sending?.token === server.token && sending.received !== server.received;
    if (!sending || (!arrived && sending.place === server.place)) return null;
    tab.sending = null;
    return arrived ? null : sending.name;
  };
}

// Streamlit sends a text only when its box is left.
function watchTyping(tab) {
  let draft = null;
  addEventListener("input", ({ target }) => {
    if (target.matches(TEXT_BOX)) draft = { box: target, text: target.value };
  }, true);
  addEventListener("focusout", () => tab.connected() && (draft = null), true);

  // Escape, a click outside or a reload would take the box away first.
  const leave = () => document.activeElement.matches(TEXT_BOX) && document.activeElement.blur();
  addEventListener("keydown", ({ key }) => key === "Escape" && leave(), true);
  addEventListener("beforeunload", () => void leave());
  addEventListener("pointerdown", ({ target }) => target.matches(TEXT_BOX) || leave(), true);

  // After a long cut, a new session replaces every box.
  tab.retype = () => {
    if (!draft) return;
    const { box, text } = draft;
    const watcher = new MutationObserver(() => {
      const boxes = [...document.querySelectorAll(TEXT_BOX)];
      const again = boxes.find((other) => other.ariaLabel === box.ariaLabel);
      if (!again || again === box || again.disabled) return;
      watcher.disconnect();
      again.focus();
      again.select();
      document.execCommand("insertText", false, text);
    });
    watcher.observe(document.body, { childList: true, subtree: true, attributeFilter: ["disabled"] });
    for (const act of ["pointerdown", "keydown"]) {
      addEventListener(act, () => watcher.disconnect(), { once: true, capture: true });
    }
  };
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
  watchUploads(tab);
  watchTyping(tab);

  document.head.append(Object.assign(document.createElement("script"), { src: plotly }));

  // After a reconnection Streamlit may have a new, empty session, and would leave the old page up.
  new MutationObserver(() => {
    if (!tab.connected()) return;
    tab.retype();
    tab.hello();
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });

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
  tab.hello = () => setTriggerValue("hello", { ...tab.kept, afresh });
  if (tab.kept?.token !== data.token && (data.met || !tab.kept)) {
    tab.kept = tab.stock?.token === data.token ? tab.stock : { token: data.token };
  }
  tab.server = { token: data.token, received: data.received, place: data.place };
  if (tab.kept.token !== data.token || (data.wait && !data.met)) return void tab.hello();
  const dropped = tab.dropped();
  if (dropped) setTriggerValue("dropped", dropped);
}
