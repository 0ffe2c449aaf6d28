// Fails if the schema would break a client of an earlier one.
//   node breaking.js           compares with the newest tag's schema, and with each one committed since
//   node breaking.js FILE...   compares with these
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { buildSchema, findBreakingChanges } from 'graphql';

const name = 'schema.generated.graphql';
const root = new URL('..', import.meta.url);
const read = path => readFileSync(new URL(path, root), 'utf8');
const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8', maxBuffer: 1 << 26 });
const lines = text => text.split('\n').filter(Boolean);

function committed() {
  const [tag] = lines(git('tag', '--merged', 'HEAD', '--sort=-version:refname', '--list', 'v*'));
  const since = lines(git('log', '--format=%h', '--diff-filter=AM', tag ? `${tag}..HEAD` : 'HEAD', '--', name));
  return (tag ? [...since, tag] : since).map(commit => [commit, git('show', `${commit}:${name}`)]);
}

const files = process.argv.slice(2);
const earlier = files.length ? files.map(file => [file, readFileSync(file, 'utf8')]) : committed();
const accepted = files.length ? [] : lines(read('clients/accepted-breaks.txt'));
const schema = buildSchema(read(name));

const breaks = new Map();
for (const [where, sdl] of earlier) {
  for (const { description } of findBreakingChanges(buildSchema(sdl), schema)) {
    if (!accepted.includes(description)) breaks.set(description, where);
  }
}
for (const [description, where] of breaks) console.error(`Against ${where}: ${description}`);
if (breaks.size) {
  if (!files.length) console.error('To break clients on purpose, add each sentence to clients/accepted-breaks.txt.');
  process.exit(1);
}
console.log(`Nothing breaks a client of the ${earlier.length} earlier schemas.`);
