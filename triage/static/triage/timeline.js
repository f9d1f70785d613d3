// Draws a member's timeline: posts by level as columns, and under them a row of dots for each stressor and emotion.
(() => {
  const PATTERNS = { severe: "", moderate: "/", low: ".", none: "", unscored: "x" };
  const TITLES = { levels: "Posts by level", stressors: "What weighs on them", emotions: "Emotions" };
  // In pixels.
  const [COLUMNS, ROW, HEADING, FOOT] = [130, 24, 40, 30];

  function columns(timeline, paint) {
    // The gravest level stands on the axis, where its height is easiest to follow.
    return timeline.levels.map(({ key, name, counts }) => ({
      type: "bar",
      name,
      y: counts,
      hoverinfo: "skip",
      marker: {
        color: paint(key),
        pattern: { shape: PATTERNS[key], fillmode: "overlay", fgcolor: paint("surface"), fgopacity: 0.7, size: 6, solidity: 0.2 },
      },
    }));
  }

  function dots(rows, yaxis, color, largest, most) {
    return rows.map(({ counts }, row) => ({
      type: "scatter",
      mode: "markers",
      yaxis,
      y: counts.map((count) => (count ? row : null)),
      marker: { color, opacity: 1, line: { width: 0 }, size: counts.map((count) => Math.max(largest * Math.sqrt(count / most), 5)) },
      hoverinfo: "skip",
      showlegend: false,
      cliponaxis: false,
    }));
  }

  // One unseen bar for each period with a post, over all three panels, says it all and takes the click.
  function targets(timeline) {
    const lines = timeline.periods.map((_, place) =>
      Object.keys(TITLES)
        .map((panel) => timeline[panel].filter(({ counts }) => counts[place]).map(({ name, counts }) => `${name}: ${counts[place]}`))
        .filter((said) => said.length)
        .map((said) => said.join("<br>")),
    );
    return {
      type: "bar",
      yaxis: "y4",
      y: lines.map((said) => (said.length ? 1 : null)),
      hovertext: lines.map((said, place) => `${timeline.periods[place].name}<br><br>${said.join("<br><br>")}`),
      hoverinfo: "text",
      hoverlabel: { align: "left" },
      marker: { opacity: 0 },
      showlegend: false,
    };
  }

  function draw() {
    const element = document.getElementById("timeline");
    if (!element) return;
    const timeline = JSON.parse(document.getElementById("timeline-data").textContent);
    const paint = (name) => charts.colour(element, name);
    const narrow = element.clientWidth < 560;
    const left = narrow ? 84 : 180;
    const width = element.clientWidth - left - 12;
    const panels = Object.keys(TITLES).filter((panel) => timeline[panel].length);
    const heights = panels.map((panel) => (panel === "levels" ? COLUMNS : ROW * timeline[panel].length));
    const height = heights.reduce((sum, each) => sum + each + HEADING, -HEADING);
    const top = narrow ? 84 : HEADING;

    const places = timeline.periods.map((_, place) => place);
    const every = Math.ceil(places.length / Math.max(width / 80, 2));
    const tickvals = places.filter((place) => place % every === 0);
    const axis = { fixedrange: true, gridcolor: paint("line"), zeroline: false, ticklabelstandoff: 6 };
    const layout = {
      ...charts.looks(paint),
      width: element.clientWidth,
      height: top + height + FOOT,
      margin: { t: top, r: 12, b: FOOT, l: left, autoexpand: false },
      barmode: "stack",
      bargap: Math.max(0.25, 1 - (40 * places.length) / width),
      hovermode: "closest",
      showlegend: true,
      legend: { orientation: "h", traceorder: "normal", itemclick: false, itemdoubleclick: false, y: 1, yanchor: "bottom", ...(narrow ? { x: 0, xref: "container", font: { size: 11 } } : { x: 1, xanchor: "right" }) },
      xaxis: { ...axis, anchor: "free", position: 0, showgrid: false, tickangle: 0, range: [-0.5, places.length - 0.5], tickvals, ticktext: tickvals.map((place) => timeline.periods[place].tick) },
      yaxis4: { visible: false, fixedrange: true, range: [0, 1], domain: [0, 1] },
      annotations: [],
    };

    const traces = columns(timeline, paint);
    const most = Math.max(3, ...[...timeline.stressors, ...timeline.emotions].flatMap(({ counts }) => counts));
    const largest = Math.min(ROW - 5, width / places.length + 2);
    let ceiling = height;
    panels.forEach((panel, index) => {
      const [rows, suffix] = [timeline[panel], index ? index + 1 : ""];
      const domain = [(ceiling - heights[index]) / height, ceiling / height];
      ceiling -= heights[index] + HEADING;
      layout.annotations.push({ text: TITLES[panel], font: { weight: 600 }, xref: "paper", yref: "paper", x: 0, xanchor: "left", xshift: -left, y: domain[1], yanchor: "bottom", yshift: index ? 2 : top - 30, showarrow: false });
      if (panel === "levels") {
        const tallest = Math.max(...places.map((place) => rows.reduce((sum, { counts }) => sum + counts[place], 0)));
        layout.yaxis = { ...axis, domain, rangemode: "tozero", tickformat: ",d", ...(tallest < 5 ? { dtick: 1 } : { nticks: 4 }) };
        return;
      }
      const ticktext = rows.map(({ name }) => (narrow ? name.replace(/,.*/, "…") : name));
      layout[`yaxis${suffix}`] = { ...axis, domain, range: [rows.length - 0.5, -0.5], tickvals: rows.map((_, row) => row), ticktext, tickfont: { size: narrow ? 11 : 13 } };
      traces.push(...dots(rows, `y${suffix}`, paint(panel === "stressors" ? "accent" : "muted"), largest, most));
    });

    const first = !element.data;
    element.style.height = `${layout.height}px`;
    Plotly.react(element, [...traces, targets(timeline)], layout, { ...charts.CONFIG, responsive: false });
    if (first) element.on("plotly_click", ({ points }) => location.assign(timeline.periods[points[0].x].url));
  }

  draw();
  addEventListener("htmx:afterSwap", () => document.getElementById("timeline")?.data || draw());
  addEventListener("resize", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
})();
