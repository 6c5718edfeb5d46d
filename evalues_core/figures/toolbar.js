// A chart's buttons, and the pictures that they save.
window.evaluesToolbar = (() => {
  function themed(layout, colour, family) {
    return {
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      hoverlabel: { bgcolor: "#fff", font: { color: "#1c2230" }, namelength: -1 },
      modebar: { bgcolor: "rgba(0,0,0,0)", color: "#8a8f98", activecolor: "#2f7bff" },
      ...structuredClone(layout),
      font: { size: 13, ...layout.font, color: colour, family },
    };
  }

  // A saved figure is the same on any screen: wide, dark on white, with its legends.
  function saveButton(chart, format) {
    return {
      name: `Download ${format.toUpperCase()}`,
      attr: "save",
      icon: { svg: `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 28 16"><text y="12" fill="#8a8f98" font-size="12" font-weight="700" font-family="sans-serif">${format.toUpperCase()}</text></svg>` },
      click() {
        const { spec, plot } = chart;
        const layout = { ...themed(spec.layout, "#000", "Arial, Helvetica, sans-serif"), paper_bgcolor: "#fff" };
        for (const name of Object.keys(layout).filter((key) => /^[xy]axis/.test(key))) {
          if (plot._fullLayout[name]) layout[name].range = plot._fullLayout[name].range;
        }
        const data = structuredClone(spec.data).map((trace, i) => ({ ...trace, visible: plot.data[i].visible }));
        Plotly.downloadImage({ data, layout }, {
          format, width: 1000, height: layout.height, scale: format === "png" ? 3 : 1, filename: spec.name,
        });
      },
    };
  }

  function configure(chart, resetZoom) {
    const { matrix, selectable, unzoomed, layout } = chart.spec;
    const resetsItself = matrix || unzoomed;
    const home = resetsItself ? { name: "Reset the zoom", icon: Plotly.Icons.home, click: resetZoom } : "resetScale2d";
    const tools = matrix ? ["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", home]
      : [...(selectable ? ["select2d", "lasso2d"] : []), "zoom2d", home];
    const saving = [saveButton(chart, "svg"), saveButton(chart, "png")];
    return {
      displaylogo: false,
      showSendToCloud: false,
      showTips: false,
      showAxisRangeEntryBoxes: false,
      doubleClick: resetsItself ? false : "reset",
      modeBarButtons: layout.xaxis?.fixedrange ? [saving] : [tools, saving],
    };
  }

  return { themed, configure };
})();
