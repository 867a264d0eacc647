"""A Streamlit chat page that plays the script, with a search box beside it."""

import streamlit

from tests.presets.script import fragments
from tests.real.servers.scripted import scene_after

streamlit.title("Shop assistant")
streamlit.sidebar.text_input("Search the catalogue")
messages = streamlit.session_state.setdefault("messages", [])
for role, text in messages:
    streamlit.chat_message(role).markdown(text)
if prompt := streamlit.chat_input():
    streamlit.chat_message("user").markdown(prompt)
    messages.append(("user", prompt))
    scene = scene_after([text for role, text in messages if role == "user"])
    streamlit.chat_message("assistant").write_stream(fragments(scene.answer))
    messages.append(("assistant", scene.answer))
