// Draws the admins' charts. A series has a pattern, a dash or a strip of its own, and never only a colour.
(() => {
  const DASHES = ["solid", "dash", "dot"];
  const MARKERS = ["circle", "square", "diamond"];
  const PATTERNS = ["/", "", "."];
  const STRIPS = 5;
  const SHORTEST = 0.01;
  const CONFIG = { displayModeBar: false, responsive: true, showTips: false };

  // A custom property holds light-dark() unresolved, so the browser is asked what it comes to.
  function colour(element, name) {
    element.style.color = `var(--${name})`;
    return getComputedStyle(element).color;
  }

  function looks(paint) {
    return {
      dragmode: false,
      font: { family: getComputedStyle(document.body).fontFamily, size: 13, color: paint("text") },
      hoverlabel: { bgcolor: paint("surface"), bordercolor: paint("edge"), font: { color: paint("text") } },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
    };
  }

  // For timeline.js.
  window.charts = { CONFIG, colour, looks };

  function traces(chart, paint) {
    const series = Object.entries(chart.series).slice(0, STRIPS);
    // Labels can repeat, as an hour does when the clocks go back, so points are placed by number.
    const places = chart.labels.map((_, place) => place);
    const totals = places.map((place) => series.reduce((sum, [, values]) => sum + values[place], 0));
    return series.map(([name, values], index) => {
      const color = paint(`series-${index + 1}`);
      const shared = {
        name,
        customdata: values.map((value, place) => [chart.labels[place], value]),
        hovertemplate: `%{customdata[0]}<br>${name}: %{customdata[1]:,}<extra></extra>`,
      };
      if (chart.kind === "strips") {
        return { ...shared, type: "bar", x: places, y: values, yaxis: `y${index + 1}`, marker: { color: paint("accent") } };
      }
      if (chart.kind === "lines") {
        const line = { color, width: 2, dash: DASHES[index] };
        const marker = { symbol: MARKERS[index], size: places.length > 30 ? 5 : 6 };
        return { ...shared, type: "scatter", mode: "lines+markers", x: places, y: values, line, marker, cliponaxis: false };
      }
      const pattern = { shape: PATTERNS[index], fillmode: "overlay", fgcolor: paint("page"), fgopacity: 0.8, size: 7, solidity: 0.25 };
      const bar = { ...shared, type: "bar", marker: { color, pattern } };
      if (chart.kind === "columns") return { ...bar, x: places, y: values };
      if (chart.kind === "groups") {
        // A bar of no length would vanish from a log scale, and its figure with it.
        const y = values.map((value) => Math.max(value, SHORTEST));
        const text = values.map((value) => value.toLocaleString("en", { maximumSignificantDigits: 2 }));
        return { ...bar, x: places, y, text, textposition: "outside", cliponaxis: false };
      }
      return { ...bar, orientation: "h", y: places, x: values.map((value, place) => value / totals[place]) };
    });
  }

  // One low chart for each series, all to one scale: five lines in one chart are a tangle.
  function strips(drawn, labels, axis) {
    const most = Math.max(...drawn.flatMap((trace) => trace.y));
    const parts = { xaxis: { ...labels, anchor: `y${drawn.length}` }, annotations: [], showlegend: false };
    drawn.forEach(({ name, y }, index) => {
      const floor = 1 - (index + 1) / drawn.length;
      const ceiling = floor + 0.6 / drawn.length;
      const text = `${name}: ${y.reduce((sum, value) => sum + value).toLocaleString("en")}`;
      parts[`yaxis${index ? index + 1 : ""}`] = { ...axis, domain: [floor, ceiling], range: [0, most], tickvals: [0, most], tickfont: { size: 11 }, zeroline: true, zerolinecolor: axis.gridcolor };
      parts.annotations.push({ text, xref: "paper", yref: "paper", x: 0, y: ceiling, yanchor: "bottom", showarrow: false });
    });
    return parts;
  }

  function layout(chart, paint, width, drawn) {
    const axis = { fixedrange: true, automargin: true, gridcolor: paint("line"), zeroline: false, ticklabelstandoff: 6 };
    const every = chart.kind === "bars" ? 1 : Math.ceil(chart.labels.length / Math.max(width / 75, 2));
    const tickvals = chart.labels.map((_, place) => place).filter((place) => place % every === 0);
    const labels = { ...axis, showgrid: false, tickangle: 0, tickvals, ticktext: tickvals.map((place) => chart.labels[place]) };
    const few = drawn.every((trace) => Math.max(...trace.y) < 5);
    const axes = chart.kind === "bars"
      ? { yaxis: { ...labels, autorange: "reversed" }, xaxis: { ...axis, range: [0, 1], tickformat: ".0%" } }
      : { xaxis: labels, yaxis: { ...axis, rangemode: "tozero", tickformat: ",d", title: { text: chart.unit }, ...(few && { dtick: 1 }) } };
    if (chart.kind === "groups") axes.yaxis = { ...axis, type: "log", dtick: 1, tickformat: ",~g", title: { text: `${chart.unit}, on a log scale` } };
    return {
      barmode: chart.kind === "groups" ? "group" : "stack",
      bargap: 0.3,
      ...looks(paint),
      showlegend: true,
      legend: { orientation: "h", traceorder: "normal", x: 0, y: 1.02, yanchor: "bottom" },
      margin: { t: 10, r: 20, b: 10, l: 10 },
      ...(chart.kind === "strips" ? strips(drawn, labels, axis) : axes),
    };
  }

  function drawAll() {
    for (const element of document.querySelectorAll("[data-chart]")) {
      const chart = JSON.parse(document.getElementById(element.dataset.chart).textContent);
      const paint = (name) => colour(element, name);
      if (chart.kind === "bars") element.style.height = `${5 + 2 * chart.labels.length}rem`;
      const drawn = traces(chart, paint);
      if (chart.kind === "strips") element.style.height = `${2.5 + 4.2 * drawn.length}rem`;
      Plotly.react(element, drawn, layout(chart, paint, element.clientWidth, drawn), CONFIG);
    }
  }

  drawAll();
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
})();
