//! Starts a private X server, runs the sandbox on it, and sends it mouse and keyboard input.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use bevy::image::{CompressedImageFormats, Image, ImageSampler, ImageType};
use serde_json::Value;

/// A child process that ends with the test, however the test ends.
struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    pub folder: PathBuf,
    pub display: String,
    _server: KillOnDrop,
}

impl Desktop {
    pub fn start(name: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("window-{name}"));
        let _ = std::fs::remove_dir_all(&folder);
        std::fs::create_dir_all(&folder).unwrap();
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset", "-fbdir"])
            .arg(&folder);
        let mut server = KillOnDrop(server.stdout(Stdio::piped()).spawn().expect("Xvfb must be installed"));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb did not start").unwrap();
        Self { folder, display: format!(":{number}"), _server: server }
    }

    pub fn wayglass(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wayglass"));
        command
            .current_dir(&self.folder)
            .env("DISPLAY", &self.display)
            .env("XDG_RUNTIME_DIR", &self.folder)
            .env("XDG_CONFIG_HOME", self.folder.join("config"))
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    fn run_sandbox(&self, arguments: &[&str]) -> KillOnDrop {
        let state_file = self.folder.join("state.json");
        let _ = std::fs::remove_file(&state_file);
        KillOnDrop(self.wayglass().args(arguments).env("WAYGLASS_STATE_FILE", state_file).spawn().unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.folder.join(name), contents).unwrap();
    }

    fn xdotool(&self, action: &str) {
        let status = Command::new("xdotool").env("DISPLAY", &self.display).args(action.split(' ')).status();
        assert!(status.expect("xdotool must be installed").success(), "xdotool {action}");
    }
}

pub struct Sandbox {
    // Declared first, so that the program is dropped before its display.
    program: KillOnDrop,
    pub desktop: Desktop,
}

pub fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap_or_else(|| panic!("{list} is not a list")).iter().filter_map(Value::as_f64).collect()
}

impl Sandbox {
    pub fn open(name: &str, scene: &str) -> Self {
        let desktop = Desktop::start(name);
        desktop.write("level.ron", scene);
        Self::on(desktop, &["level.ron"])
    }

    pub fn on(desktop: Desktop, arguments: &[&str]) -> Self {
        let mut sandbox = Self { program: desktop.run_sandbox(arguments), desktop };
        // The diagnosis comes after the first bake, or its refusal.
        sandbox.wait_for("the bake", |state| state["remedies"].is_array());
        // With no window manager, nothing else gives the window the keyboard.
        sandbox.act("search --name wayglass windowfocus");
        sandbox
    }

    pub fn restart(self, arguments: &[&str]) -> Self {
        drop(self.program);
        Self::on(self.desktop, arguments)
    }

    /// The sandbox's description of its latest frame, from its state file.
    pub fn state(&self) -> Value {
        let text = std::fs::read_to_string(self.desktop.folder.join("state.json"));
        text.map_or(Value::Null, |text| serde_json::from_str(&text).unwrap())
    }

    #[track_caller]
    pub fn wait_for(&mut self, what: &str, mut is_reached: impl FnMut(&Value) -> bool) -> Value {
        let deadline = Instant::now() + Duration::from_secs(90);
        loop {
            let state = self.state();
            if is_reached(&state) {
                return state;
            }
            assert!(self.program.0.try_wait().unwrap().is_none(), "the sandbox exited before {what}");
            assert!(Instant::now() < deadline, "gave up waiting for {what}: {state}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    pub fn frames(&mut self, count: u64) -> Value {
        let target = self.state()["frame"].as_u64().unwrap() + count;
        self.wait_for("more frames", |state| state["frame"].as_u64() >= Some(target))
    }

    pub fn wait_for_camera_to_rest(&mut self) -> Value {
        for _ in 0..1_000 {
            let (before, after) = (self.state(), self.frames(3));
            if numbers(&before["camera"]).iter().zip(numbers(&after["camera"])).all(|(a, b)| (a - b).abs() < 1e-3) {
                return after;
            }
        }
        panic!("the camera never came to rest");
    }

    /// Runs an `xdotool` command, and waits until the sandbox has handled the input.
    pub fn act(&mut self, action: &str) {
        self.desktop.xdotool(action);
        self.frames(4);
    }

    /// `pointer` is the JSON pointer to a pixel in the [`state`](Self::state).
    pub fn point_at(&mut self, pointer: &str) {
        let state = self.wait_for(pointer, |state| state.pointer(pointer).is_some());
        let pixel = numbers(state.pointer(pointer).unwrap());
        self.act(&format!("mousemove {:.0} {:.0}", pixel[0], pixel[1]));
    }

    pub fn click_on(&mut self, pointer: &str) {
        self.point_at(pointer);
        self.act("click 1");
    }

    /// Holds the mouse button down for a few frames, which a slider needs. A button would not count that as a click.
    pub fn press_on(&mut self, pointer: &str) {
        self.point_at(pointer);
        self.act("mousedown 1");
        self.act("mouseup 1");
    }

    /// Counts pixels on the screen itself. Xvfb keeps the screen in a file, with the pixels at its end.
    pub fn count_pixels(&self, matches: impl Fn([u8; 3]) -> bool) -> usize {
        let screen = std::fs::read(self.desktop.folder.join("Xvfb_screen0")).unwrap();
        let pixels = screen[screen.len() - 1280 * 720 * 4..].as_chunks().0.iter();
        pixels.filter(|&&[blue, green, red, _]| matches([red, green, blue])).count()
    }
}

/// Matches pixels that are within a few shades of a colour.
pub fn is_like(colour: [u8; 3]) -> impl Fn([u8; 3]) -> bool {
    move |pixel| pixel.iter().zip(colour).all(|(shade, wanted)| shade.abs_diff(wanted) < 12)
}

pub fn read_png(path: &Path) -> Vec<[u8; 3]> {
    let (bytes, png) = (std::fs::read(path).unwrap(), ImageType::Extension("png"));
    let image =
        Image::from_buffer(&bytes, png, CompressedImageFormats::NONE, true, ImageSampler::Default, Default::default());
    image.unwrap().data.unwrap().as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect()
}
