export default function ({ parentElement, data, setTriggerValue }) {
  const spec = JSON.parse(new TextDecoder().decode(data));
  const host = parentElement.querySelector(".ev-chart");
  host.style.minHeight ||= `${spec.layout.height}px`;
  host.dataset.name = spec.name;
  const draw = () => window.evaluesChart.draw(host, spec, (event) => setTriggerValue("event", event));
  if (window.evaluesChart) draw();
  else addEventListener("evalues-ready", draw, { once: true });
}
