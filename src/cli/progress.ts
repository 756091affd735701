import { SingleBar } from "cli-progress";

const STEPS = 100;

/** Shows long work as a bar that goes when it is done. Anything but a terminal is sent nothing. */
export function progressBar(stream: NodeJS.WriteStream = process.stderr): (task: string, share: number) => void {
  const format = "{task} {bar} {percentage}%";
  const bar = new SingleBar({
    stream,
    format,
    clearOnComplete: true,
    linewrap: true,
    barCompleteChar: "█",
    barIncompleteChar: "░",
  });
  let showing = false;
  return (task, share) => {
    if (!stream.isTTY) return;
    if (share >= 1) bar.stop();
    else if (showing) bar.update(share * STEPS, { task });
    else bar.start(STEPS, share * STEPS, { task });
    showing = share < 1;
  };
}
