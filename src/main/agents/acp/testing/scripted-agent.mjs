// An agent on the official SDK that does what a test has written down, and notes all that it is sent.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';

const folder = process.argv[2];
const readJson = (name) => JSON.parse(readFileSync(join(folder, name), 'utf8'));
const note = (what, fields) =>
  appendFileSync(join(folder, 'heard.jsonl'), `${JSON.stringify({ what, pid: process.pid, ...fields })}\n`);
const forever = () => new Promise(() => setInterval(() => {}, 60_000));
const traits = readJson('traits.json');
const signedIn = join(folder, 'signed-in');
let onCancel = () => {};

async function crash(message) {
  await new Promise((written) => process.stderr.write(`${message}\n`, written));
  process.exit(3);
}

async function opened(method, params) {
  note(method, params);
  if (traits.signIn && !existsSync(signedIn)) throw acp.RequestError.authRequired();
  if (traits.crashOn === method) await crash(`cannot ${method}`);
  if (traits.refuse === method) throw acp.RequestError.resourceNotFound(params.sessionId);
  return { modes: traits.modes, models: traits.models, configOptions: traits.configOptions };
}

async function act(step, client, sessionId) {
  const update = (fields) => client.notify('session/update', { sessionId, update: fields });
  const ask = async (method, params) =>
    note(
      'answer',
      await client.request(method, { sessionId, ...params }).catch(({ message }) => ({ error: message })),
    );

  if (typeof step === 'string')
    await update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: step } });
  else if (step.sessionUpdate) await update(step);
  else if (step.ask) await ask(step.ask, step.params);
  else if (step.askAndGoOn) void ask(step.askAndGoOn, step.params);
  else if (step.write) writeFileSync(step.write, step.content);
  else if (step.remove) rmSync(step.remove);
  else if (step.startChild) {
    const { pid } = spawn('sleep', ['600'], { stdio: 'ignore', detached: step.startChild === 'detached' });
    note('child', { pid });
  } else if (step.crash) await crash(step.crash);
  else if (step.fail) throw new Error(step.fail);
  else if (step.until) while (!existsSync(step.until)) await new Promise((next) => setTimeout(next, 10));
  else if (step.hang) {
    process.stderr.write(`${step.hang}\n`, () => note('hanging'));
    await forever();
  } else if (step.untilCancelled) return new Promise((resolve) => (onCancel = () => resolve('cancelled')));
  return step.stopReason;
}

note('start', { env: process.env, cwd: process.cwd(), args: process.argv.slice(3) });
if (traits.crashOn === 'start') await crash(`bad token ${process.env.AGENT_TOKEN}`);
if (traits.hangOnStart) await act({ hang: 'waiting for a licence' });

acp
  .agent({ name: 'scripted' })
  .onRequest('initialize', ({ params }) => {
    note('initialize', params);
    return {
      protocolVersion: acp.PROTOCOL_VERSION,
      agentInfo: { name: 'scripted', version: '1.2.3' },
      agentCapabilities: traits.capabilities ?? {},
      authMethods: traits.signIn ?? [],
    };
  })
  .onRequest('authenticate', ({ params }) => writeFileSync(signedIn, params.methodId))
  .onRequest('session/new', async ({ params, client }) => {
    const sessionId = crypto.randomUUID();
    const named = { sessionUpdate: 'available_commands_update', availableCommands: traits.commands };
    if (traits.commands) setImmediate(() => act(named, client, sessionId));
    return { ...(await opened('session/new', params)), sessionId };
  })
  .onRequest('session/resume', ({ params }) => opened('session/resume', params))
  .onRequest('session/load', async ({ params, client }) => {
    await act('A replayed reply.', client, params.sessionId);
    return opened('session/load', params);
  })
  .onRequest('session/set_mode', ({ params }) => {
    if (params.modeId === traits.refusedMode) throw new Error('Not in this folder');
    note('session/set_mode', params);
  })
  .onRequest(
    'session/set_model',
    (params) => params,
    ({ params }) => note('session/set_model', params),
  )
  .onRequest('session/set_config_option', ({ params }) => {
    note('session/set_config_option', params);
    traits.configOptions.find(({ id }) => id === params.configId).currentValue = params.value;
    return { configOptions: traits.configOptions };
  })
  .onNotification('session/cancel', () => {
    note('session/cancel');
    onCancel();
  })
  .onRequest('session/prompt', async ({ params, client }) => {
    note('session/prompt', params);
    const [steps = ['Done.'], ...later] = readJson('script.json');
    writeFileSync(join(folder, 'script.json'), JSON.stringify(later));
    for (const step of steps) {
      const stopReason = await act(step, client, params.sessionId);
      if (stopReason) return { stopReason, usage: step.usage };
    }
    return { stopReason: 'end_turn' };
  })
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
