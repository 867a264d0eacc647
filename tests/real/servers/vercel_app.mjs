// A chat route on the Vercel AI SDK. Its model plays the script, and calls a real tool.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";
import {
  convertToModelMessages,
  simulateReadableStream,
  stepCountIs,
  streamText,
  tool,
  validateUIMessages,
} from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { z } from "zod";

const [port, script] = process.argv.slice(2);
const scenes = JSON.parse(script);
const usage = { inputTokens: { total: 31 }, outputTokens: { total: 12 } };

function sceneFor(messages) {
  const turns = messages.filter((each) => each.role === "user").map((each) => each.content[0].text);
  const scene = scenes.find((each) => isDeepStrictEqual(each.turns, turns));
  return scene ?? { answer: "That is not in my script." };
}

function chunksFor(prompt) {
  const { answer, source } = sceneFor(prompt);
  if (source && prompt.at(-1).role !== "tool") {
    return [
      { type: "tool-call", toolCallId: "call_Xq81LmT0", toolName: "search", input: "{}" },
      { type: "finish", finishReason: { unified: "tool-calls" }, usage },
    ];
  }
  return [
    { type: "text-start", id: "0" },
    ...answer.match(/.{1,7}/g).map((delta) => ({ type: "text-delta", id: "0", delta })),
    { type: "text-end", id: "0" },
    { type: "finish", finishReason: { unified: "stop" }, usage },
  ];
}

const model = new MockLanguageModelV3({
  doStream: async ({ prompt }) => ({
    stream: simulateReadableStream({ chunks: chunksFor(prompt) }),
  }),
});

createServer(async (request, response) => {
  const body = await json(request);
  const messages = await convertToModelMessages(await validateUIMessages(body));
  const search = tool({ inputSchema: z.object({}), execute: () => sceneFor(messages).source });
  const result = streamText({ model, messages, tools: { search }, stopWhen: stepCountIs(2) });
  if (request.url === "/api/text") result.pipeTextStreamToResponse(response);
  else result.pipeUIMessageStreamToResponse(response);
}).listen(Number(port), "127.0.0.1");
