//! Other tools' files, which cannot be imported but can be named.

/// Each tool, and words of which its files have at least one, in lower case.
const TOOLS: [(&str, &[&str]); 8] = [
    ("Unreal's nDisplay", &["\"ndisplay\"", "[cluster_node]"]),
    ("Vrui", &["endsection"]),
    ("CalVR", &["<screenconfig", "<calvr", "<numwindows", "<headtracking"]),
    ("COVISE", &["<coconfig"]),
    ("VR Juggler", &["org-vrjuggler", "vrjuggler.org"]),
    ("Equalizer", &["#equalizer"]),
    ("MiddleVR", &["<middlevr"]),
    ("Syzygy", &["<szg_display", "<szg_config"]),
];

/// The tool whose file it seems to be.
pub fn tool_of(text: &str) -> Option<&'static str> {
    let text = text.to_lowercase();
    // COVISE has a <ScreenConfig> too.
    TOOLS.iter().rev().find(|(_, signs)| signs.iter().any(|sign| text.contains(sign))).map(|&(tool, _)| tool)
}
