"""The sandbox in a real browser. `.ci/check-web` builds what these tests need, and runs them."""

import base64
import csv
import json
import math
import subprocess

from browser import ROOT, BrowserTest

SCENE = b"""(
    version: 1,
    objects: [Ground(size: (24, 16)), Box(at: (5, 0, 1), size: (4, 1, 4)), Cylinder(at: (-2, 0, 0), radius: 1.5, height: 2)],
    places: {"start": (-9, 0, -1), "goal": (10, 0, 3), "middle": (0, 0, 4), "platform": (5, 1, 1)},
    npcs: [(name: "Walker", speed: 6, route: Patrol([(-9, 0, 5)]))],
)"""

MAX_DOWNLOAD_BYTES = 10_000_000


def desktop(*arguments):
    """Runs a program of the desktop's build, and returns its output."""
    command = ["cargo", "run", "--quiet", "--no-default-features", "--features", "cli", *arguments]
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout.decode()


class Site(BrowserTest):
    def open_scene(self, **options):
        self.launch(**options)
        self.visit("scene=open")
        self.drop({"yard.ron": SCENE})
        self.wait_for("the dropped scene", lambda state: state["level"] == "yard.ron" and state["ends"])
        return self.frames(4)

    def test_the_download_is_small(self):
        self.assertLessEqual(sum(file.stat().st_size for file in (ROOT / "target/site").iterdir()), MAX_DOWNLOAD_BYTES)

    def test_a_first_visitor_takes_the_tour_and_sees_an_npc_arrive(self):
        state = self.open_scene()
        self.click(state["places"]["goal"])
        self.wait_for("the arrival", lambda state: math.dist(state["npcs"]["Walker"]["position"], [10, 0, 3]) < 0.5)
        for step, control in enumerate(["grid-astar", "Replay", "end tour"], start=1):
            self.wait_for("the next step", lambda state: state["tour"] == step)
            self.click(control)
        self.wait_for("a replay", lambda state: state["replay"]["step"] > 100)
        self.screenshot("replay")
        state = self.visit()
        self.assertEqual((state["level"], state["tour"], state["tab"]), ("Village", None, "Replay"))
        self.click("NPCs")
        self.screenshot("village")

    def test_a_copied_address_opens_the_same_view(self):
        self.launch()
        self.visit("scene=barnyard")
        for target in ["mesh-theta", "islands", "Compare", (700, 250)]:
            self.click(target)
        self.page.mouse.wheel(0, -300)
        self.wait_for("the table", lambda state: state["comparison"])
        self.click("copy view")
        sent = self.frames(30)
        address = self.page.evaluate("navigator.clipboard.readText()")
        self.assertEqual(address, self.page.evaluate("location.href"))
        self.page.close()

        self.launch()
        self.visit(address.partition("#")[2])
        opened = self.wait_for("the table", lambda state: state["comparison"])
        self.screenshot("compare")
        for key in ["level", "tab", "algorithm", "overlays"]:
            self.assertEqual(opened[key], sent[key])
        for points in [lambda state: state["camera"], lambda state: state["ends"][0]["position"] + state["ends"][1]["position"]]:
            self.assertLess(math.dist(points(opened), points(sent)), 0.1)
        self.assertTrue(all(row["mean_us"] > 0 for row in opened["comparison"]["algorithms"]))

    def test_a_bad_address_opens_the_default_scene_and_its_text_stays_text(self):
        self.launch()
        markup = "<img src=x onerror=alert(1)>"
        for fragment in [f"scene=tower&tab={markup}", f"scene={markup}.ron&tab=bake&cut=3"]:
            state = self.visit(fragment)
            self.assertEqual(state["level"], "Village")
            self.assertIn(markup, state["failure"])
        self.screenshot("bad-address")
        self.drop({f"{markup}.ron": SCENE})
        self.wait_for("the file, in the address's view", lambda state: markup in state["level"] and state["cut"] == 3)
        self.assertEqual((self.page.title(), self.page.locator("img").count()), (f"{markup}.ron – wayglass", 0))

    def test_a_model_opens_with_its_companion_files(self):
        model, files = json.loads((ROOT / "assets/courtyard.gltf").read_text()), {}
        for entry, name in [(model["buffers"][0], "court yard.bin"), (model["images"][0], "stone.png")]:
            files[name] = base64.b64decode(entry["uri"].partition(",")[2])
            entry["uri"] = "data/" + name.replace(" ", "%20")
        files["court.gltf"] = json.dumps(model).encode()
        self.launch()
        self.visit("scene=open")
        self.drop({"court.gltf": files["court.gltf"]})
        self.wait_for("the missing file's name", lambda state: "court yard.bin" in (state["failure"] or ""))
        with self.page.expect_file_chooser() as chooser:
            self.click("browse")
        chooser.value.set_files([{"name": name, "mimeType": "", "buffer": contents} for name, contents in files.items()])
        state = self.wait_for("the model", lambda state: state["level"] == "court.gltf" and state["area"] > 100)
        self.assertNotIn("textures", state["notice"])
        self.frames(4)
        self.screenshot("model")

    def test_each_tab_works_and_its_downloads_are_what_the_desktop_makes(self):
        state = self.open_scene()
        for target in [state["places"]["platform"], "why not"]:
            self.click(target)
        self.wait_for("the break", lambda state: state["why"]["breaks"] == ["a step of 1 m here; the limit is 0.4"])
        for target in ["Edit", "Crate", state["places"]["middle"]]:
            self.click(target)
        name, scene = self.download("Save")
        self.assertEqual(name, "yard.ron")
        saved, baked = ROOT / "target/yard.ron", ROOT / "target/yard.wgnav"
        saved.write_bytes(scene)

        for target in ["Bake", "Export"]:
            self.click(target)
        self.wait_for("the stages", lambda state: state["stages"] > 0)
        desktop("bake", saved, "-o", baked)
        self.assertEqual(self.download("write export"), ("yard-nav.wgnav", baked.read_bytes()))
        self.assertTrue(self.download("screenshot")[1].startswith(b"\x89PNG"))

        self.click("Study")
        self.wait_for("the study", lambda state: state["study"])
        rows = list(csv.DictReader(self.download("Export queries")[1].decode().splitlines()))
        self.screenshot("study")
        expected = csv.DictReader(desktop("compare", saved, "--rows", "--algorithms", "mesh-labels").splitlines())
        self.assertEqual([row["length"] for row in rows[-100:]], [row["length"] for row in expected])
        # The clock ticks every 100 µs, and a lookup takes a few.
        self.assertGreater(len({row["us"] for row in rows[-100:] if 0 < float(row["us"]) < 100}), 5)

    def test_a_large_bake_shows_its_progress_over_many_frames(self):
        self.launch()
        self.visit("scene=open")
        self.drop({"plain.ron": b"(version: 1, objects: [Ground(size: (300, 300))])"})
        shares = set()
        self.wait_for("the bake", lambda state: shares.add(state["progress"]) or state["area"] > 80_000)
        self.assertGreater(len(shares), 5)

    def test_a_phone_taps_pinches_and_opens_the_panel(self):
        state = self.open_scene(viewport={"width": 400, "height": 760}, has_touch=True, is_mobile=True)
        self.page.touchscreen.tap(*state["places"]["middle"])
        state = self.wait_for("an order", lambda state: state["npcs"]["Walker"]["errand"])
        self.screenshot("phone")

        session = self.page.context.new_cdp_session(self.page)
        for kind, spread in [("touchStart", [-40, 40]), ("touchMove", [-60, 60]), ("touchMove", [-90, 90]), ("touchEnd", [])]:
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 200 + x, "y": 400} for x in spread]})
            self.frames(2)
        self.wait_for("a closer view", lambda now: now["camera"][1] < 0.6 * state["camera"][1])
        for control in ["menu", "Compare"]:
            self.page.touchscreen.tap(*self.control(control))
            self.frames(3)
        self.assertEqual(self.state()["tab"], "Compare")
        self.screenshot("phone-menu")

    def test_a_browser_with_no_webgl2_is_told_so(self):
        self.launch(flags=["--disable-3d-apis"])
        self.page.goto(f"{self.origin}/site/")
        self.assertTrue(self.page.get_by_text("needs WebGL2").is_visible())
        self.screenshot("no-webgl")

    def test_the_same_seed_gives_the_same_bake_paths_and_crowd_as_on_the_desktop(self):
        expected, lines = desktop("--example", "fingerprint").splitlines(), []
        self.launch()
        self.page.on("console", lambda line: lines.append(line.text))
        self.page.route("**/empty", lambda route: route.fulfill(content_type="text/html", body="<link rel=icon href=data:,>"))
        self.page.goto(f"{self.origin}/empty")
        self.page.evaluate("import('/fingerprint/fingerprint.js').then(module => module.default()).then(() => 0)")
        self.assertGreater(len(expected), 100)
        self.assertEqual([pair for pair in zip(lines, expected, strict=True) if pair[0] != pair[1]], [])
