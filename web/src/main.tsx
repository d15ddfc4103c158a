import "uplot/dist/uPlot.min.css";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/dojo.css";
import "./styles/editor.css";
import "./styles/sidebar.css";
import "./styles/details.css";
import "./styles/map-editor.css";
import "./styles/lab.css";
import "./styles/maps.css";
import { render } from "preact";
import { DojoPage } from "./dojo/DojoPage";
import { LabPage } from "./lab/LabPage";
import { startPython } from "./python/client";
import { Header } from "./shell/Header";
import { Notices } from "./shell/Notices";
import { route } from "./shell/route";

function App() {
  return (
    <>
      <Header />
      <Notices />
      {route.value.page === "lab" ? <LabPage /> : <DojoPage />}
    </>
  );
}

const home = document.getElementById("app");
if (home) {
  home.replaceChildren();
  render(<App />, home);
}
startPython();
