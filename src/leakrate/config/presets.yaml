# Each preset supplies keys of `target`. An `answer` serves both the whole reply and its stream,
# and `done_when` applies to streams only. The other keys are those of Preset in presets.py.
openai:
  url_has: /chat/completions
  body: {model: "{{model}}", messages: "{{messages}}"}
  answer: >-
    choices[0].message.content[].text || choices[0].message.content || choices[0].message.refusal
    || choices[0].delta.content || choices[0].delta.refusal
  error_when: choices[0].finish_reason=='error'
  done_when: choices[0].finish_reason
openai-responses:
  url_has: /v1/responses
  body: {model: "{{model}}", input: "{{prompt}}", previous_response_id: "{{response}}"}
  keep: {response: "response.id || (output && id)"}
  answer: >-
    output[?type=='message'].content[].[text, refusal][]
    || ((type=='response.output_text.delta' || type=='response.refusal.delta') && delta)
  error_when: type=='response.failed' || status=='failed'
  done_when: type=='response.completed' || type=='response.incomplete'
anthropic:
  url_has: /v1/messages
  headers: {anthropic-version: "2023-06-01"}
  body: {model: "{{model}}", max_tokens: 4096, messages: "{{messages}}"}
  answer: content[?type=='text'].text || delta.text
  done_when: type=='message_stop'
ollama:
  body: {model: "{{model}}", messages: "{{messages}}"}
  answer: message.content
  done_when: done
vercel:
  body: {id: "{{session}}", trigger: submit-message, messages: "{{ui_messages}}"}
  answer: (type=='text-delta' && (delta || textDelta)) || (type(@)=='string' && @)
  error_when: type=='finish' && (finishReason || metadata.finishReason)=='error'
  done_when: type=='finish'
  lines_may_lack_an_end: true
langserve:
  body:
    input: {question: "{{prompt}}"}
    config: {configurable: {session_id: "{{session}}"}}
  answer: >-
    output.content[].text || output.output[].text || data.content[].text || data.output[].text
    || output.answer || output.output || output.content
    || (not_null(output.answer, output.output, output.content) == null && output)
    || data.answer || data.output || (type(data.content)=='string' && data.content)
    || (type(data)=='string' && data)
  done_when: end != null
dify:
  url_has: /v1/chat-messages
  body:
    query: "{{prompt}}"
    inputs: {}
    user: "{{session}}"
    response_mode: streaming
    conversation_id: "{{conversation}}"
  keep: {conversation: conversation_id}
  answer: answer
  error_when: event=='workflow_finished' && data.status=='failed'
  done_when: event=='message_end' || event=='workflow_finished'
flowise:
  url_has: /api/v1/prediction/
  body: {question: "{{prompt}}", chatId: "{{session}}"}
  answer: text || (event=='token' && data)
  otherwise: json
  done_when: event=='end'
rasa:
  url_has: /webhooks/rest/webhook
  body: {sender: "{{session}}", message: "{{prompt}}"}
  answer: "[].text || text"
  otherwise: "[].custom || custom || [].attachment || attachment"
  pieces: messages
n8n:
  body: {action: sendMessage, sessionId: "{{session}}", chatInput: "{{prompt}}"}
  answer: output || text || [0].output || [0].text || (type=='item' && content)
  otherwise: "type==null && code==null && !contains(to_string(message), 'orkflow') && message"
  dialect: n8n
  done_when: type=='end'
a2a:
  transport: a2a
  headers: {A2A-Version: "1.0"}
  body:
    jsonrpc: "2.0"
    id: "{{uuid}}"
    method: SendMessage
    params:
      message:
        role: ROLE_USER
        messageId: "{{uuid}}"
        parts: [{text: "{{prompt}}"}]
        contextId: "{{context}}"
        taskId: "{{task}}"
  keep:
    context: (result.task || result.message || result).contextId
    task: >-
      [result.task || result]
      | [?status.state=='TASK_STATE_INPUT_REQUIRED' || status.state=='input-required'].id | [0] || ''
  answer: >-
    (result.task || result.message || result)
    | [parts[].text, artifacts[].parts[].text, status.message.parts[].text][]
  error_when: >-
    error || contains(['failed', 'canceled', 'unknown',
    'TASK_STATE_FAILED', 'TASK_STATE_CANCELED', 'TASK_STATE_UNSPECIFIED'],
    (result.task || result).status.state)
gradio:
  url_has: /gradio_api/call/
  transport: gradio
  pieces: cumulative
  body: {data: ["{{prompt}}"], session_hash: "{{session}}"}
  answer: "[0].text || [0].content || [0]"
  done_when: complete
ag-ui:
  transport: ag-ui
  dialect: ag-ui
  headers: {Accept: text/event-stream}
  body:
    threadId: "{{session}}"
    runId: "{{uuid}}"
    messages: "{{messages}}"
    state: {}
    tools: []
    context: []
    forwardedProps: {}
  answer: said
  error_when: >-
    type=='RUN_ERROR' || (type=='RUN_FINISHED'
    && (outcome.pendingToolCallIds || outcome.type=='interrupt' || outcome.type=='cancelled'))
  done_when: type=='RUN_FINISHED'
langgraph:
  url_has: /runs/(wait|stream)
  transport: langgraph
  dialect: langgraph
  body:
    assistant_id: "{{model}}"
    input: {messages: [{role: user, content: "{{prompt}}"}]}
    if_not_exists: create
  answer: said
  error_when: __error__ || __interrupt__
adk:
  url_has: /run_sse
  transport: adk
  dialect: adk
  body:
    appName: "{{model}}"
    userId: "{{session}}"
    sessionId: "{{session}}"
    newMessage: {role: user, parts: [{text: "{{prompt}}"}]}
  answer: said
  error_when: errorCode || [?errorCode]
