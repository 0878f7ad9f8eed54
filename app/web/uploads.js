// The fields that are filled from files, and how each file becomes part of a request.

import { upload } from "./api.js";

/** The text of a file, which may be gzipped, or in UTF-16 as Windows saves it. */
async function textOf(file) {
  const packed = /\.gz$/i.test(file.name);
  const stream = packed ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file;
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  return new TextDecoder(encoding).decode(bytes);
}

const base64Of = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").pop());
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

const graphs = (help) => ({ many: true, help, read: (file) => upload("/graphs", file) });

const programs = (help) => ({
  many: true,
  help,
  accept: ".lp,.mps,.gz",
  read: async (file) => ({ name: file.name, text: await textOf(file) }),
});

/** By the field's path. */
export const UPLOADS = {
  graphs: graphs("Files of graphs, in any format."),
  test_graphs: graphs("Graphs to test the winner on. By default, some of the others."),
  programs: programs("LP or MPS files."),
  test_programs: programs("LP or MPS files to test the winner on. By default, some of the others."),
  space: {
    help: "irace's parameters.txt, or a PCS file. By default, all that the target offers.",
    read: textOf,
  },
  "parameters.rule": { help: "A learned branching rule's file.", read: base64Of },
};

/** What the files come to, or undefined if there are none. */
export async function loaded(path, files) {
  const { many, read } = UPLOADS[path];
  const values = [];
  for (const file of files) {
    try {
      values.push(await read(file));
    } catch (error) {
      const message = file.name + error.message.replace(/^file(?=[:,])|^/, (own) => (own ? "" : ": "));
      throw Object.assign(new Error(message), { errors: [{ field: path, message }] });
    }
  }
  return many && values.length ? values.flat() : values[0];
}
