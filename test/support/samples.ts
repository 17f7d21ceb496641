import { loadSamples } from "../../src/providers/registry.js";
import type { SampleReply, SampleRequest } from "../../src/sandbox/sample.js";
import { answerFrom } from "../../src/sandbox/transport.js";

const samples = await loadSamples();

export const answerFromSamples = (request: SampleRequest): SampleReply => answerFrom(samples, request);
