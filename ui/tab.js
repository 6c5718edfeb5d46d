// The tab's side of ui/tab.py. Its token lives in sessionStorage, which a reload keeps and which
// no other tab, address or visitor shares.
function start(plotly) {
  const KEY = "evalues-tab";
  const tab = { kept: null };
  try { tab.kept = JSON.parse(sessionStorage.getItem(KEY)); } catch { /* Storage is turned off. */ }
  tab.keep = (stock) => {
    tab.kept = stock;
    try { sessionStorage.setItem(KEY, JSON.stringify(stock)); } catch { /* The same. */ }
  };
  tab.note = (stock) => {
    tab.stock = stock;
    if (stock.token === tab.kept?.token) tab.keep(stock);
  };

  document.head.append(Object.assign(document.createElement("script"), { src: plotly }));

  // After a reconnection Streamlit may have a new, empty session, and would leave the old page up.
  const app = document.querySelector("[data-testid=stApp]");
  new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && tab.hello())
    .observe(app, { attributeFilter: ["data-test-connection-state"] });

  // Escape would close a menu before its text box has been sent, so it leaves the box first.
  addEventListener("keydown", ({ key, target }) => {
    if (key === "Escape" && target.matches("textarea, [data-testid=stTextInput] *")) target.blur();
  }, true);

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
  tab.hello = () => setTriggerValue("hello", tab.kept);
  if (tab.kept?.token !== data.token && (data.met || !tab.kept)) {
    tab.keep(tab.stock?.token === data.token ? tab.stock : { token: data.token });
  }
  if (!data.met && (data.wait || tab.kept.token !== data.token)) tab.hello();
}
