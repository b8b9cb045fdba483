// Tells a browser that is too old so. It is a script of its own, in ES5, since such a browser may
// not be able to parse the page's. Each test is of the newest thing that some browser needs.

(function () {
  // A module whose one function has a local of type v128.
  var SIMD = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 6, 1, 4, 1, 1, 123, 11];

  var hasStyles = !!window.CSS && CSS.supports("selector(:has(*))") && CSS.supports("color", "color-mix(in srgb, red, red)");
  var hasEngine = typeof WebAssembly === "object";
  if (hasStyles && hasEngine && WebAssembly.validate(new Uint8Array(SIMD))) return;

  document.documentElement.setAttribute("data-too-old", "");
  document.addEventListener("DOMContentLoaded", function () {
    var message = document.getElementsByTagName("p")[0];
    message.setAttribute("role", "alert");
    message.textContent =
      hasStyles && !hasEngine
        ? "Two Kitchens needs WebAssembly, which is turned off in this browser. Allow it for this site, or use another browser."
        : "This browser is too old for Two Kitchens. Please use Safari or iOS 16.4, Chrome or Edge 111, Firefox 121, or anything newer.";
  });
})();
