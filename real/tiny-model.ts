// A model file that real servers load, made here because a trained one would be a large download.
// Its one layer is all zeros, so each token depends only on the one before: whatever it is asked, it says "OK".

const WIDTH = 32;
const ALIGNMENT = 32;
const VALUE_TYPE = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };
const TOKEN_TYPE = { normal: 1, unknown: 2, control: 3, byte: 6 };

const packed = (array: ArrayBufferView) => Buffer.from(array.buffer);
const uint32 = (value: number) => packed(Uint32Array.of(value));
const uint64 = (value: number) => packed(BigUint64Array.of(BigInt(value)));
const string = (text: string) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);

const typed = (type: number, ...bytes: Buffer[]) => Buffer.concat([uint32(type), ...bytes]);
const text = (value: string) => typed(VALUE_TYPE.string, string(value));
const count = (value: number) => typed(VALUE_TYPE.uint32, uint32(value));
const list = (type: number, length: number, items: Buffer) =>
  typed(VALUE_TYPE.array, uint32(type), uint64(length), items);

/** Every byte, and every run of up to three small letters, so that text takes about as many tokens as is usual. */
function vocabulary() {
  const letters = [...'▁abcdefghijklmnopqrstuvwxyz'];
  const longer = (runs: string[]) => runs.flatMap((run) => letters.map((letter) => run + letter));
  const bytes = Array.from({ length: 256 }, (_, byte) => byte.toString(16).toUpperCase().padStart(2, '0'));
  return [
    { token: '<unk>', type: TOKEN_TYPE.unknown },
    ...['<s>', '</s>'].map((token) => ({ token, type: TOKEN_TYPE.control })),
    ...bytes.map((hex) => ({ token: `<0x${hex}>`, type: TOKEN_TYPE.byte })),
    ...['O', 'K', ...letters, ...longer(letters), ...longer(longer(letters))].map((token) => ({
      token,
      type: TOKEN_TYPE.normal,
    })),
  ];
}

function weights(tokens: string[]) {
  const embedding = new Float32Array(WIDTH * tokens.length);
  const output = new Float32Array(WIDTH * tokens.length);
  // Dimension n stands for having said n tokens of the reply.
  const reply = ['O', 'K', '</s>'];
  for (const [id, token] of tokens.entries()) embedding[id * WIDTH + reply.indexOf(token) + 1] = 1;
  for (const [said, token] of reply.entries()) output[tokens.indexOf(token) * WIDTH + said] = 100;

  const norm = { shape: [WIDTH], data: new Float32Array(WIDTH).fill(1) };
  const zeros = { shape: [WIDTH, WIDTH], data: new Float32Array(WIDTH * WIDTH) };
  const matrices = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  return [
    { name: 'token_embd', shape: [WIDTH, tokens.length], data: embedding },
    { name: 'output', shape: [WIDTH, tokens.length], data: output },
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => ({ name, ...norm })),
    ...matrices.map((name) => ({ name: `blk.0.${name}`, ...zeros })),
  ];
}

/** The bytes of a GGUF file, version 3. */
export function tinyModel(contextLength: number): Buffer {
  const entries = vocabulary();
  const tokens = entries.map(({ token }) => token);
  const metadata = Object.entries({
    'general.architecture': text('llama'),
    'general.file_type': count(0),
    'llama.context_length': count(contextLength),
    'llama.embedding_length': count(WIDTH),
    'llama.feed_forward_length': count(WIDTH),
    'llama.block_count': count(1),
    'llama.attention.head_count': count(1),
    'llama.attention.head_count_kv': count(1),
    'llama.attention.layer_norm_rms_epsilon': typed(VALUE_TYPE.float32, packed(Float32Array.of(1e-5))),
    'tokenizer.ggml.model': text('llama'),
    'tokenizer.ggml.tokens': list(VALUE_TYPE.string, tokens.length, Buffer.concat(tokens.map(string))),
    'tokenizer.ggml.scores': list(
      VALUE_TYPE.float32,
      tokens.length,
      packed(Float32Array.from(tokens, (token) => token.length)),
    ),
    'tokenizer.ggml.token_type': list(
      VALUE_TYPE.int32,
      tokens.length,
      packed(Int32Array.from(entries, ({ type }) => type)),
    ),
    'tokenizer.ggml.bos_token_id': count(tokens.indexOf('<s>')),
    'tokenizer.ggml.eos_token_id': count(tokens.indexOf('</s>')),
  });

  const tensors = weights(tokens);
  const header = [Buffer.from('GGUF'), uint32(3), uint64(tensors.length), uint64(metadata.length)];
  for (const [key, value] of metadata) header.push(string(key), value);
  let offset = 0;
  for (const { name, shape, data } of tensors) {
    const float32Tensor = uint32(0);
    header.push(
      string(`${name}.weight`),
      uint32(shape.length),
      ...shape.map(uint64),
      float32Tensor,
      uint64(offset),
    );
    offset += data.byteLength;
  }
  const head = Buffer.concat(header);
  const padding = Buffer.alloc((ALIGNMENT - (head.length % ALIGNMENT)) % ALIGNMENT);
  return Buffer.concat([head, padding, ...tensors.map(({ data }) => packed(data))]);
}
