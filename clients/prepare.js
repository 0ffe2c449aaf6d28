// Lays out the schema and the example operations as the Relay compiler wants them: one schema file, and each
// definition in a graphql`` tag of a module named after its operation.
import { copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse, print } from 'graphql';

function readAll(dir, extension) {
  return readdirSync(dir)
    .filter(file => file.endsWith(extension))
    .map(file => ({ name: basename(file, extension), text: readFileSync(join(dir, file), 'utf8') }));
}

rmSync('generated', { recursive: true, force: true });
mkdirSync('generated/relay/artifacts', { recursive: true });

copyFileSync('../schema.generated.graphql', 'generated/schema.graphql');

for (const { name, text } of readAll('../examples/operations', '.graphql')) {
  const tags = parse(text).definitions.map(definition => `graphql\`${print(definition)}\`;\n`);
  writeFileSync(`generated/relay/${name}.ts`, `import { graphql } from 'relay-runtime';\n${tags.join('')}`);
}
cpSync('relay', 'generated/relay', { recursive: true });
