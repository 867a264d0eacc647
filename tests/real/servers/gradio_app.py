"""Gradio ChatInterfaces that play the script, whole and streamed."""

import sys

import gradio
from fastapi import FastAPI
from uvicorn import run

from tests.presets.script import fragments, scene_for


def text_of(content):
    part = content[0] if isinstance(content, list) else content
    return part["text"] if isinstance(part, dict) else part


def scene_of(message, history):
    earlier = [entry["content"] for entry in history if entry["role"] == "user"]
    return scene_for([*map(text_of, earlier), message])


def whole(message, history):
    scene = scene_of(message, history)
    return scene.answer, scene.source


def streamed(message, history):
    scene, so_far = scene_of(message, history), ""
    for fragment in fragments(scene.answer):
        so_far += fragment
        yield so_far, scene.source


def broken(message, history):
    yield "Let me see", None
    raise gradio.Error("The database is down.")


def with_inputs(message, history, tone):
    assert tone == "polite"
    return whole(message["text"], history)


app = FastAPI()
for function in (whole, streamed, broken, with_inputs):
    with gradio.Blocks() as page:
        gradio.ChatInterface(
            function,
            api_name="chat",
            multimodal=function is with_inputs,
            additional_inputs=[gradio.Textbox("polite")] if function is with_inputs else None,
            additional_outputs=[gradio.JSON()],
        )
    gradio.mount_gradio_app(app, page, f"/{function.__name__}", ssr_mode=False)
run(app, host="127.0.0.1", port=int(sys.argv[1]))
