"""Charts as Vega-Lite definitions, which the page and the figure files share."""
