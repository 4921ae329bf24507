// The system's theme, until someone chooses. This runs before the page is drawn, so nothing flashes.

{
  const root = document.documentElement;
  const isDark = () =>
    root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  if (localStorage.theme) root.dataset.theme = localStorage.theme;
  addEventListener("DOMContentLoaded", () => {
    const button = document.getElementById("theme");
    button.ariaPressed = isDark();
    button.onclick = () => {
      localStorage.theme = root.dataset.theme = isDark() ? "light" : "dark";
      button.ariaPressed = isDark();
    };
  });
}
