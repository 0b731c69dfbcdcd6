import { useCaller } from '../../data/caller.js'
import { lazily } from '../../data/lazily.js'
import type { ActivityDetailFragment } from '../../generated/operations.js'
import { DialogAtAddress } from '../../ui/dialog-stack.js'

const ActivityDialog = lazily(() => import('./activity-dialog.js'))

/** It edits the revision that it opens with, so a colleague's change meanwhile is not overwritten. With none, it creates. */
export const ActivityDialogAtAddress = ({
  activity,
  onClose,
}: {
  activity?: ActivityDetailFragment
  onClose: () => void
}) =>
  useCaller().may(activity ? 'updateScheduledActivity' : 'createScheduledActivity') && (
    <DialogAtAddress onClose={onClose}>
      <ActivityDialog activity={activity} />
    </DialogAtAddress>
  )
