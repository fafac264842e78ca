using System;
using UdonSharp;
using VRC.SDK3.UdonNetworkCalling;

namespace Sanuki.Kernels
{
    [UdonBehaviourSyncMode(BehaviourSyncMode.NoVariableSync)]
    public class Settings : TsBehaviour
    {
        private string[] _keys = new string[0];
        private string[] _values = new string[0];

        [NetworkCallable]
        public void Run(string text)
        {
            if (text == null) text = "";
            string[] entries = text.Split(";", StringSplitOptions.None);
            int room = entries.Length, count = 0;
            string[] keys = new string[room], values = new string[room];
            foreach (string entry in entries)
            {
                int equals = entry.IndexOf('=');
                if (equals < 0) continue;
                keys[count] = entry.Substring(0, equals).Trim();
                values[count] = entry.Substring(equals + 1).Trim();
                count++;
            }
            _keys = new string[count];
            _values = new string[count];
            Array.Copy(keys, _keys, count);
            Array.Copy(values, _values, count);
        }
    }
}
