export default function ({ parentElement, data, setTriggerValue }) {
  const spec = JSON.parse(data.figure);
  window.evaluesLoaded ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: data.script, onload, onerror }));
  });
  const host = parentElement.querySelector(".ev-chart");
  host.style.minHeight ||= `${spec.layout.height}px`;
  host.dataset.name = spec.name;
  window.evaluesLoaded.then(
    () => window.evaluesChart.draw(host, spec, (event) => setTriggerValue("event", event)),
    () => {
      window.evaluesLoaded = null;
      host.textContent = "The charts could not be loaded. Reload the page.";
    },
  );
}
