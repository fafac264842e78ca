using System;
using UdonSharp;
using VRC.SDK3.UdonNetworkCalling;

namespace Sanuki.Kernels
{
    [UdonBehaviourSyncMode(BehaviourSyncMode.NoVariableSync)]
    public class Roster : TsBehaviour
    {
        private int[] _ids = new int[0];

        [NetworkCallable]
        public void Run(int[] joined, int[] left)
        {
            if (joined == null) joined = new int[0];
            if (left == null) left = new int[0];
            int[] next = new int[_ids.Length + joined.Length];
            int count = 0;
            foreach (int id in _ids)
            {
                if (Array.IndexOf(left, id) >= 0) continue;
                next[count] = id;
                count++;
            }
            foreach (int id in joined)
            {
                if (Array.IndexOf(next, id, 0, count) >= 0) continue;
                next[count] = id;
                count++;
            }
            _ids = new int[count];
            Array.Copy(next, _ids, count);
        }
    }
}
