// A view is all the rows, or one group's. Each is set up when it is first shown.
const views = [...document.querySelectorAll(".view")];
const picker = document.getElementById("group");
const sliders = new Map();

function setUpView(view, { matrix, slider, charts }) {
  const openClass = matrix && setUpMatrix(view.querySelector(".matrix"), matrix);
  sliders.set(view, slider && setUpSlider(view, slider));
  if (charts) setUpCharts(view.querySelector(".curves"), charts, sliders.get(view));
  view.querySelectorAll(".table").forEach(setUpTable);
  view.addEventListener("click", ({ target }) => {
    if (target.dataset.class) openClass(Number(target.dataset.class), target);
    if (target.dataset.view) {
      showView(Number(target.dataset.view));
      views[target.dataset.view].querySelector(".heading").focus();
      scrollTo(0, 0);
    }
  });
}

function showView(place) {
  if (picker) picker.value = place;
  views.forEach((view, other) => (view.hidden = other !== place));
  if (sliders.has(views[place])) sliders.get(views[place])?.show();
  else setUpView(views[place], data.views[place]);
  // The browser would restore only the picker on going back, so the page keeps the choice itself.
  if (picker) history.replaceState({ group: picker.selectedOptions[0].text }, "");
}

picker?.addEventListener("change", () => showView(Number(picker.value)));
showView(Math.max([...(picker?.options ?? [])].findIndex((option) => option.text === history.state?.group), 0));
