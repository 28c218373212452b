// Shows the view that the address names. It runs before anything is drawn, so that
// reloading a blind review never flashes the results, even in the tab's title.
{
  const title = document.title;
  const showView = () => {
    const view = new URLSearchParams(location.hash.slice(1)).get("view");
    document.documentElement.dataset.view = view === "review" || view === "variants" ? view : "results";
    document.title = view === "review" ? "Assay: review" : title;
  };
  showView();
  addEventListener("hashchange", showView);
}
