#!/usr/bin/env node
import { enableCompileCache } from "node:module";

// Loading is most of a short command's time, and the cache only covers what is imported after this.
enableCompileCache();
await import("./program.ts");
