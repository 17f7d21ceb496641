#!/usr/bin/env node
import { quoted, UsageError } from "../base/errors.js";
import { hintFor } from "../base/nearest.js";
import { VERSION } from "../base/version.js";
import type { Command } from "./command.js";
import * as registered from "./commands/index.js";
import { readEnvironment } from "./environment.js";

const commands = new Map<string, Command>(Object.entries(registered));

async function main([name = "--help", ...args]: string[]): Promise<number> {
  const command = commands.get(name);
  if (command) return (await command.load()).run(args, readEnvironment());
  if (name === "--version") console.log(VERSION);
  else if (["--help", "-h", "help"].includes(name)) {
    const lines = [...commands].map(([own, { about }]) => `  ${own.padEnd(10)}${about}`);
    console.log(`Usage: worldmon COMMAND [--help]\n\n${lines.join("\n")}`);
  } else throw new UsageError(`There is no command ${quoted(name)}. ${hintFor(name, [...commands.keys()])}`);
  return 0;
}

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(`worldmon: ${error.message}`);
  process.exitCode = 2;
}
