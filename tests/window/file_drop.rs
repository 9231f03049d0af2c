//! Dropping a file on the window, as a file manager does it by the XDND protocol.

use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use crate::desktop::{Desktop, Sandbox};
use crate::levels::{floor, has_floor_of};

x11rb::atom_manager! {
    Atoms: AtomsCookie { XdndSelection, XdndEnter, XdndPosition, XdndDrop, XdndActionCopy, Uris: b"text/uri-list", }
}

/// Drops a file on the window that has the keyboard focus.
fn drop_uri(sandbox: &mut Sandbox, uri: &str) -> Result<(), Box<dyn std::error::Error>> {
    const VERSION: u32 = 5;
    let (server, screen) = x11rb::connect(Some(&sandbox.desktop.display))?;
    let (atoms, root) = (Atoms::new(&server)?.reply()?, server.setup().roots[screen].root);
    let (source, target) = (server.generate_id()?, server.get_input_focus()?.reply()?.focus);
    server.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default())?;
    server.set_selection_owner(source, atoms.XdndSelection, CURRENT_TIME)?;
    let send = |kind: u32, data: [u32; 5]| {
        server.send_event(false, target, EventMask::NO_EVENT, ClientMessageEvent::new(32, target, kind, data))?;
        server.sync()
    };
    send(atoms.XdndEnter, [source, VERSION << 24, atoms.Uris, 0, 0])?;
    send(atoms.XdndPosition, [source, 0, 700 << 16 | 400, CURRENT_TIME, atoms.XdndActionCopy])?;

    let mut request = None;
    sandbox.wait_for("the window to ask what is being dragged", |_| {
        if let Some(Event::SelectionRequest(event)) = server.poll_for_event().unwrap() {
            request = Some(event);
        }
        request.is_some()
    });
    let request = request.unwrap();
    server.change_property8(
        PropMode::REPLACE,
        target,
        request.property,
        atoms.Uris,
        format!("{uri}\r\n").as_bytes(),
    )?;
    let answer = SelectionNotifyEvent {
        response_type: SELECTION_NOTIFY_EVENT,
        sequence: 0,
        time: request.time,
        requestor: target,
        selection: request.selection,
        target: request.target,
        property: request.property,
    };
    server.send_event(false, target, EventMask::NO_EVENT, answer)?;
    Ok(send(atoms.XdndDrop, [source, 0, CURRENT_TIME, 0, 0])?)
}

#[test]
#[ignore = "needs Xvfb"]
fn a_dropped_level_opens_and_gets_default_npcs() {
    let desktop = Desktop::start("drop");
    desktop.write("first.obj", floor(10.0));
    desktop.write("château fort.OBJ", floor(16.0));
    let uri = format!("file://{}/ch%C3%A2teau%20fort.OBJ", desktop.folder.display());
    let mut sandbox = Sandbox::on(desktop, &["first.obj"]);
    drop_uri(&mut sandbox, &uri).unwrap();
    assert_eq!(sandbox.wait_for("the dropped level", has_floor_of(16.0))["level"], "château fort.OBJ");
    sandbox.wait_for("a default NPC to walk", |state| state["npcs"]["Visitor 1"]["state"] == "Moving");
}
