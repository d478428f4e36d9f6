import type { Answer } from '../../cli/answer';
import type { CommonOptions } from '../../cli/options';
import { diagnosisOf, type Reach } from '../../inspection/diagnosis';
import { boundedView } from '../../inspection/source';
import { columnNames } from '../../render/csv';
import { known, mapReading, reasonOf } from '../../snapshot/reading';
import type { Snapshot } from '../../snapshot/schema';
import type { DoctorData } from './schema';

export const doctorColumns = columnNames('id status detail');

function frameworksIn(snapshot: Snapshot): DoctorData['frameworks'] {
  const frameworks = mapReading(snapshot.frameworks, (found) =>
    found.map(({ name, version, cuda }) => ({
      name,
      version,
      cuda,
      imported: known(snapshot.imports)?.find((each) => each.name === name),
    })),
  );
  return reasonOf(frameworks) === 'not-found' ? [] : frameworks;
}

export function doctorAnswer(snapshot: Snapshot, options: CommonOptions, reach?: Reach): Answer {
  const { steps, packages, notExamined, ...diagnosis } = diagnosisOf(snapshot, options, reach);
  return boundedView(options, () => {
    const data: DoctorData = {
      ok: diagnosis.ok,
      steps,
      python: snapshot.python,
      frameworks: frameworksIn(snapshot),
      packages,
      notExamined,
    };
    return { ...diagnosis, command: 'doctor', data, columns: doctorColumns, rows: steps };
  });
}
